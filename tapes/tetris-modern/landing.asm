; From one piece's landing to the next one's entry: clearing rows, raising garbage, or losing.

FLASH_TIME      equ 4                   ; frames
WIPE_TIME       equ WIDTH               ; a cell from each side every other frame
; Drawing a whole well takes most of the next frame. No other is started in it, and no piece appears.
REDRAW_TIME     equ 2

redraw_wait:    db 0

land:
        ld (ix + HAS_LANDED), 1
        call note_busy_frame
        call forget_piece
        ; A piece that is wholly above the walls would be off the screen if it were raised by this.
        call current_shape
        ld a, (ix + BOX_Y)
        add a, DRAWN_ROWS - VISIBLE_ROWS
        call drawn_part
        jr z, lose
        call rewards_for_piece
        push hl
        call fix_piece
        pop hl
        push af
        call score_landing
        pop af
        or a
        jr z, _no_rows
        ld bc, FLASH
        call draw_in_full_rows
        ld hl, clearing
        ld a, FLASH_TIME + WIPE_TIME
        jr set_state
_no_rows:
        or (ix + GARBAGE)
        ld hl, rising
        jr nz, set_state
        ld hl, entering
        inc a
; To HL, with A for its timer.
set_state:
        store_word STATE, h, l
        ld (ix + TIMER), a
        ret

lose:
        ld (ix + HAS_LOST), 1
        ret

; HL = `spin_rewards` for a T that has just turned, with three of its corners taken, or else `rewards`.
rewards_for_piece:
        ld hl, rewards
        ld a, (ix + PIECE)
        cp T_PIECE
        ret nz
        bit 0, (ix + HAS_TURNED)
        ret z
        ld hl, t_corners
        ld bc, CORNERS * 256            ; C counts the free ones
_corner:
        ld e, (hl)
        inc hl
        ld d, (hl)
        inc hl
        push hl
        push bc
        ld b, (ix + BOX_X)
        call spread
        pop bc
        ld a, (ix + BOX_Y)
        call hits
        pop hl
        jr nz, _next
        inc c
_next:  djnz _corner
        ld hl, spin_rewards
        srl c
        ret z
        ld hl, rewards
        ret

; A state: the full rows flash, and are wiped from the middle outwards.
clearing:
        dec (ix + TIMER)
        ld hl, collapsing
        jr z, set_state
        ld a, (ix + TIMER)
        cp WIPE_TIME
        ret nc
        srl a
        ld b, a
        ld c, EMPTY
        jp draw_in_full_rows

; NZ if the other player's well is being redrawn.
claim_redraw:
        ld hl, redraw_wait
        ld a, (hl)
        or a
        ret nz
        ld (hl), REDRAW_TIME
        jp note_busy_frame

; A state.
collapsing:
        call claim_redraw
        ret nz
        call remove_full_rows
redraw_and_enter:
        call draw_field
        ld hl, entering
        ld a, REDRAW_TIME
        jr set_state

; A state.
rising:
        call claim_redraw
        ret nz
        ld hl, rise_sound
        call player_sound
        call raise_garbage
        call nz, lose
        jr redraw_and_enter
