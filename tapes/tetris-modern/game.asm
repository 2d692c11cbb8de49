; The scenes of a game: playing, paused, and over.

VERDICT_ROW     equ 12

players:        db 0
faded_rows:     db 0

paused_notice:  db " *PAUSED*  ENTER goes on, 0 quits", 0
over_notice:    db "  *ENTER* plays again, *0* quits", 0
loser_text:     db "GAME OVER", 0
winner_text:    db "* WINNER! ", 0

; For A players.
start_game:
        ld (players), a
restart_game:
        ld hl, playing
        call new_screen
        ld ix, player_1
        ld a, (players)
        dec a
        jr nz, _duel
        ld hl, solo_layout
        call start_player
        ld de, BEST_PLACE
        call draw_best
        ld hl, solo_texts
        jp print_texts
_duel:  ld hl, left_layout
        call start_player
        ld ix, player_2
        ld hl, right_layout
        call start_player
        ld hl, duel_texts
        jp print_texts

; With the layout at HL.
start_player:
        push ix
        pop de
        ld bc, LAYOUT_SIZE
        ldir
        ex de, hl
        ld bc, PLAYER_SIZE - LAYOUT_SIZE
        xor a
        call fill
        ; The key that started the game is not a move.
        call actions_down
        ld (ix + KEYS), a
        ld hl, (luck)
        store_word SEED, h, l
        rept QUEUE_SIZE
        call take_next
        endm
        call make_field
        call next_level
        call draw_walls
        call draw_figures
        ld hl, entering
        ld a, 1
        jp set_state

; Calls HL for each player.
for_each_player:
        ld ix, player_1
        push hl
        call for_player
        pop hl
        ld a, (players)
        dec a
        ret z
        ld ix, player_2
for_player:
        ld a, (ix + HALVES)
        ld (halves), a
        jp (hl)

play_turn:
        call follow_keys
        load_word h, l, STATE
        call jump_to_hl
        call update_meter
        jp update_news

playing:
        ld a, (new_lone_key)
        cp KEY_ENTER
        jr z, pause_game
        call stir_luck
        ld hl, redraw_wait
        srl (hl)
        ld hl, play_turn
        call for_each_player

        ; IX is the last player, who is the first too in a game for one.
        ld a, (players)
        dec a
        jr nz, _is_duel
        call update_best
        ld de, BEST_PLACE
        call nz, draw_best
_is_duel:
        ld a, (player_1 + HAS_LOST)
        or (ix + HAS_LOST)
        ret z
        xor a
        ld (faded_rows), a
        ld hl, end_sound
        call start_sound
        ld hl, fading
        jr set_scene

pause_game:
        ld hl, paused_notice
        call draw_notice
        ld hl, paused
set_scene:
        ld (scene), hl
        ret

paused:
        ld a, (new_lone_key)
        cp KEY_0
        jp z, show_title
        cp KEY_ENTER
        ret nz
        ld hl, no_news
        call draw_notice
        ld hl, playing
        jr set_scene

; The loser's stack turns grey, from the bottom up.
fading:
        ld hl, faded_rows
        inc (hl)
        ld a, (hl)
        cp VISIBLE_ROWS + 1
        ld hl, fade_loser
        jp c, for_each_player
        ld hl, draw_verdict
        call for_each_player
        ld hl, over_notice
        call draw_notice
        ld hl, over
        jr set_scene

fade_loser:
        bit 0, (ix + HAS_LOST)
        ret z
        ld a, (faded_rows)
        jp fade_row

draw_verdict:
        ld a, VERDICT_ROW + 1
        call well_place
        ld c, ' '
        rept 3
        ld b, WIDTH
        call draw_across
        inc d
        endm
        dec d
        dec d
        ld hl, winner_text
        bit 0, (ix + HAS_LOST)
        jp z, print
        ld hl, loser_text
        jp print

over:
        call stir_luck
        ld a, (new_lone_key)
        cp KEY_0
        jp z, show_title
        cp KEY_ENTER
        jp z, restart_game
        ret
