; The end of a game: the loser's stack fades, and each well gets its verdict.

VERDICT_ROW     equ 17                  ; of the field
VERDICT_ROWS    equ 5
AGAIN_TOP       equ 13
; Frames to wait after the verdict. A player may still be pressing keys.
LINGER_TIME     equ 40
LINGER_FOR_RESULT equ 80

ending_timer:   db 0
; Each player's wins since the title.
wins:           db 0, 0

loser_text:     db "GAME OVER", 0
winner_text:    db "*WINNER!", 0
finisher_text:  db "*FINISHED!", 0
wins_text:      db " Wins", 0

again_menu:
        menu_at BOX_COLUMN + 1, show_title
        item KEY_A, AGAIN_TOP + 1, restart_game, "*A* Again"
        item KEY_0, AGAIN_TOP + 2, show_title, "*0* Quit"
        db END_OF_MENU

end_game:
        call stop_tune
        xor a
        ld (ending_timer), a
        ; Between two people, somebody has won.
        ld a, (player_1 + HAS_LOST)
        ld hl, people
        cp (hl)
        ld hl, end_sound
        jr z, _sound
        ld hl, win_sound
_sound: call start_sound
        ld hl, fading
        jp set_scene

; A scene: the loser's stack turns grey, from the bottom up.
fading:
        ld hl, ending_timer
        inc (hl)
        ld a, (hl)
        cp DRAWN_ROWS + 1
        ld hl, fade_loser
        jp c, for_each_player
        ld hl, draw_verdict
        call for_each_player
        call unroll_changes
        call record_result
        ld a, LINGER_TIME
        jr nz, _wait
        ld a, LINGER_FOR_RESULT
_wait:  ld (ending_timer), a
        ld hl, lingering
        jp set_scene

fade_loser:
        bit 0, (ix + HAS_LOST)
        ret z
        ld a, (ending_timer)
        jp fade_row

draw_verdict:
        ld a, VERDICT_ROW
        call well_place
        ld bc, WIDTH * 256 + ' '
        ld a, (mode)
        cp MARATHON
        ld a, VERDICT_ROWS
        jr nz, _clear
        ld a, VERDICT_ROWS - 2
_clear: call draw_block
        inc d
        ld hl, loser_text
        bit 0, (ix + HAS_LOST)
        jr nz, _is_known
        ld hl, winner_text
        ld a, (mode)
        cp SPRINT
        jr nz, _is_known
        ld hl, finisher_text
_is_known:
        push de
        call print_centred
        pop de
        inc d
        inc d
        ld a, (mode)
        cp SPRINT
        ret c
        jr nz, count_win
        inc e
        ld hl, clock
        jp print_time

; Counts a win for this player unless they have lost, and prints their wins at DE.
count_win:
        push de
        ld hl, wins_text
        call print
        pop de
        ld a, e
        add a, 6
        ld e, a
        ld hl, wins
        call add_win
        jp print_small_number

MOST_WINS       equ 99

; The same for the pair of counts at HL. A = this player's. Keeps DE.
add_win:
        ld a, ixh
        cp HIGH player_1
        jr z, _is_found
        inc hl
_is_found:
        ld a, (hl)
        bit 0, (ix + HAS_LOST)
        ret nz
        cp MOST_WINS
        ret z
        inc a
        ld (hl), a
        ret

; A scene.
lingering:
        ld hl, ending_timer
        dec (hl)
        ret nz
        ld a, (new_result + 1)
        or a
        jp nz, start_signing
        ld d, AGAIN_TOP
        ld a, 2
        call draw_box
        ld hl, again_menu
        call open_menu
        ld hl, in_menu
        jp set_scene
