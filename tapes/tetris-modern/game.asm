; Starting a game of any kind, and playing a frame of it.

MARATHON        equ 0
SPRINT          equ 1
DUEL            equ 2
VERSUS          equ 3                   ; a duel with the computer
mode:           db MARATHON
; How many wells there are.
players:        db 0

first_level:    db 1
rival_strength: db MEDIUM

start_marathon:
        ld a, MARATHON
        jr start_game
start_sprint:
        ld a, SPRINT
        jr start_game
start_duel:
        ld a, DUEL
        jr start_game
start_versus:
        ld a, VERSUS
; In mode A.
start_game:
        ld (mode), a
        ld hl, 0
        ld (wins), hl
restart_game:
        ld hl, playing
        call new_screen
        call draw_ground
        call restart_tune
        ld a, (mode)
        cp DUEL
        ld a, 1
        jr nz, _is_counted
        inc a
_is_counted:
        ld (people), a
        call choose_keys
        ld ix, player_1
        ld a, (mode)
        ld hl, set_ups
        call word_in_table
        call jump_to_hl
        ld hl, start_countdown
        jp for_each_player

set_ups:        dw set_up_marathon, set_up_sprint, set_up_duel, set_up_versus

set_up_marathon:
        ld hl, solo_layout
        call start_at_first_level
        call draw_best
        ld hl, solo_texts
        jp print_texts

set_up_duel:
        ld hl, left_layout
        call start_at_first_level
        ld ix, player_2
        ld hl, right_layout
        call start_at_first_level
        ld hl, duel_texts
        jp print_texts

set_up_versus:
        call set_up_duel
        ld a, (rival_strength)
        jp start_opponent

; Starts the player at IX, with the layout at HL. The players are started in their order.
start_at_first_level:
        ld a, (first_level)
; The same at level A.
start_player:
        push af
        ld a, ixh
        cp HIGH player_2
        ld a, 2
        sbc a, 0
        ld (players), a
        push ix
        pop de
        ld bc, LAYOUT_SIZE
        ldir
        ex de, hl
        ld bc, PLAYER_SIZE - LAYOUT_SIZE
        xor a
        call fill
        ld hl, (luck)
        store_word SEED, h, l
        rept QUEUE_SIZE
        call take_next
        endm
        call make_field
        pop bc
_level: call next_level
        djnz _level
        ld (ix + LINES_TO_LEVEL), LINES_PER_LEVEL
        call draw_walls
        call draw_queue
        jp draw_figures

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

; Z if the player's state is DE.
is_in_state:
        load_word h, l, STATE
        or a
        sbc hl, de
        ret

play_turn:
        call follow_keys
        load_word h, l, STATE
        call jump_to_hl
        call update_meter
        jp update_news

; Leaves IX at the last player, who is the first too in a game for one.
play_frame:
        call stir_luck
        ld hl, redraw_wait
        srl (hl)
        ld a, STEPS_A_FRAME
        ld (steps_left), a
        ld hl, play_turn
        call for_each_player
        jp let_computers_think

; A scene.
playing:
        ld a, (menu_key)
        cp KEY_ENTER
        jp z, pause_game
        cp MENU_BREAK
        jp z, pause_game
        ld a, (mode)
        cp SPRINT
        call z, run_clock
        call play_frame
        ld a, (mode)
        cp MARATHON
        call z, update_best
        ld a, (player_1 + HAS_LOST)
        or (ix + HAS_LOST)
        jp nz, end_game
        call is_sprint_over
        jp z, end_game
        ret

; The best score, or this game's if that is higher.
best_score:     db 0, 0, 0, 0

update_best:
        ld de, best_score
        ld hl, player_1 + SCORE
        call compare_figures
        ret nc
        ld de, best_score
        ld hl, player_1 + SCORE
        ld bc, 4
        ldir
draw_best:
        ld de, BEST_PLACE
        ld hl, best_score
        jp print_score
