; Putting initials to a result that has got into a table.

SIGNING_TOP     equ 19
BLINK_BIT       equ 3

; Which initial is next, from 0. It is INITIALS once all have been typed.
initial_number: db 0
blink_timer:    db 0

signing_texts:
        text SIGNING_TOP, 3, "Type your initials, or use"
        text SIGNING_TOP + 1, 3, "the joystick. Then *ENTER*."
        db END_OF_TEXTS

signed_menu:
        menu_at 11, show_title
        item KEY_A, SIGNING_TOP, restart_game, "*A* Again"
        item KEY_0, SIGNING_TOP + 1, show_title, "*0* Quit"
        db END_OF_MENU

start_signing:
        xor a
        ld (initial_number), a
        ld hl, signing
        call draw_results
        ld a, (new_result_row)
        ld d, a
        ld e, 0
        ld bc, 1 * 256 + '>' + STRESSED
        call draw_across
        ld hl, signing_texts
        jp print_texts

; A scene.
signing:
        ld a, (menu_key)
        cp KEY_ENTER
        jr z, finish_signing
        cp MENU_BREAK
        jr z, finish_signing
        call edit_initials
        jr c, finish_signing
        call draw_new_initials
        ld a, (blink_timer)
        inc a
        ld (blink_timer), a
        bit BLINK_BIT, a
        ret z
        ld a, (initial_number)
        cp INITIALS
        ret z
        call add_a_to_hl
        ld (hl), '_' + STRESSED
        ret

finish_signing:
        call draw_new_initials
        ld de, SIGNING_TOP * 256
        ld bc, COLUMNS * 256 + ' '
        ld a, 2
        call draw_block
        ld hl, signed_menu
        call open_menu
        call unroll_changes
        ld hl, in_menu
        jp set_scene

; Copies `initials` to the new result, and draws them. HL = the cell of the first.
draw_new_initials:
        ld iy, (new_result)
        ld hl, (new_result)
        ld bc, RESULT_INITIALS
        add hl, bc
        ex de, hl
        ld hl, initials
        ld c, INITIALS
        ldir
        ld a, (new_result_row)
        ld d, a
        jp draw_initials

; Acts on key A. Carry if it was fire on the last initial.
edit_initials:
        or a
        ret z
        ld c, a
        xor a
        ld (blink_timer), a
        ld hl, move_sound
        call start_sound
        ld de, initial_number
        ld a, c
        cp MENU_LEFT
        jr z, _back
        cp MENU_DELETE
        jr z, _back
        ld a, (de)
        ld hl, initials
        call add_a_to_hl
        ld a, (de)
        cp INITIALS
        ld a, c
        jr nz, _is_on_initial
        sub MENU_FIRE
        cp 1
        ret
_is_on_initial:
        cp MENU_UP
        jr z, _next_letter
        cp MENU_DOWN
        jr z, _letter_before
        cp MENU_FIRE
        jr z, _fire
        cp MENU_RIGHT
        jr z, _right
        push hl
        call legend_of
        pop hl
        cp '_'
        jr nz, _has_legend
        ld a, ' '
_has_legend:
        cp 'Z' + 1
        ret nc
        ld (hl), a
        ld a, (de)
        jr _advance
_right: ld a, (de)
        cp INITIALS - 1
        ret z
        jr _advance
_fire:  ld a, (de)
        cp INITIALS - 1
        scf
        ret z
_advance:
        inc a
        jr _store
_back:  ld a, (de)
        or a
        ret z
        dec a
_store: ld (de), a
        or a
        ret
_next_letter:
        ld a, (hl)
        inc a
        ld b, 'A'
        jr _set_letter
_letter_before:
        ld a, (hl)
        dec a
        ld b, 'Z'
; A, or else B if A is not a letter.
_set_letter:
        ld (hl), a
        sub 'A'
        cp 'Z' - 'A' + 1
        ccf
        ret nc
        ld (hl), b
        or a
        ret
