; The best scores and times, and the wins against the computer. They last until the machine is reset.

TABLE_ROWS      equ 5
; A result. One whose first initial is 0 is an empty row.
RESULT_FIGURE   equ 0                   ; a score or a time
RESULT_LINES    equ 4
RESULT_LEVEL    equ 6
RESULT_INITIALS equ 7
INITIALS        equ 3
RESULT_SIZE     equ RESULT_INITIALS + INITIALS

best_scores:    ds TABLE_ROWS * RESULT_SIZE
best_times:     ds TABLE_ROWS * RESULT_SIZE
; For each strength, the person's wins and then the computer's.
rival_wins:     ds 2 * HARD

; The result of the game that has just ended. Its initials are the last that were given.
last_result:    ds RESULT_INITIALS
initials:       db "AAA"
; Where that is in its table, or 0; and its row on the screen.
new_result:     dw 0
new_result_row: db 0
no_score:       db 0, 0, 0, 0

SCORES_TOP      equ 3
TIMES_TOP       equ 11
INITIALS_COLUMN equ 4

; Notes how the game went. Z if it has got into a table.
record_result:
        ld hl, 0
        ld (new_result), hl
        ; A player has the score, the lines and the level in the same order as a result.
        ld hl, player_1 + SCORE
        ld de, last_result
        ld bc, RESULT_INITIALS
        ldir
        ld a, (mode)
        cp SPRINT
        jr z, _time
        jr nc, _duel
        ld de, no_score
        ld hl, last_result
        call compare_figures
        jr z, _is_unplaced
        ld iy, best_scores
        ld c, SCORES_TOP
        jr insert_result
_time:  call has_rows_to_go
        ret c
        ld hl, clock
        ld de, last_result + RESULT_FIGURE
        ld c, 4
        ldir
        ld iy, best_times
        ld c, TIMES_TOP
        jr insert_result
_duel:  cp VERSUS
        ret nz
        ld a, (player_1 + HAS_LOST)
        or a
        jr nz, _is_finished
        ld a, (player_2 + HAS_LOST)
        or a
_is_finished:
        ld hl, add_rival_win
        call nz, for_each_player
_is_unplaced:
        or 1
        ret

add_rival_win:
        ld a, (rival_strength)
        add a, a
        ld hl, rival_wins - 2
        call add_a_to_hl
        jp add_win

; Puts `last_result` in the table at IY, which is shown from row C, with Z if it is good enough. It
; goes after any that it only equals.
insert_result:
        ld b, TABLE_ROWS
_row:   ld a, (iy + RESULT_INITIALS)
        or a
        jr z, _insert
        push bc
        push iy
        pop de
        ld hl, last_result
        ld a, (mode)
        cp SPRINT
        jr nz, _compare
        ex de, hl
_compare:
        call compare_figures
        pop bc
        jr c, _insert
        ld de, RESULT_SIZE
        add iy, de
        inc c
        djnz _row
        or 1
        ret
_insert:
        ld (new_result), iy
        ld a, c
        ld (new_result_row), a
        ; Each row from the last up to this one takes the row before it.
        ld hl, (new_result)
        ld de, RESULT_SIZE
        xor a
        jr _counted
_count: add hl, de
        add a, e
_counted:
        djnz _count
        dec hl
        ex de, hl
        add hl, de
        ex de, hl
        ld c, a
        or a
        jr z, _has_room
        lddr
_has_room:
        ld hl, last_result
        ld de, (new_result)
        ld c, RESULT_SIZE
        ldir
        xor a
        ret

results_texts:
        text 0, 10, "*BEST RESULTS"
        text SCORES_TOP - 1, 11, "*SCORE  ROWS LEVEL"
        text TIMES_TOP - 1, 10, "*SPRINT"
        text TIMES_TOP - 1, 18, "*VS COMPUTER"
        text TIMES_TOP + 1, 25, "*W  L"
        db END_OF_TEXTS

results_menu:
        menu_at 11, show_title
        item KEY_0, 21, show_title, "*0* Back"
        db END_OF_MENU

show_results:
        ld hl, in_menu
        call draw_results
        ld hl, results_menu
        jp open_menu

; On a new screen, for the scene at HL.
draw_results:
        call new_menu_screen
        ld hl, results_texts
        call print_texts
        ld iy, best_scores
        ld d, SCORES_TOP
        ld hl, draw_best_score
        call draw_table
        ld d, TIMES_TOP
        ld hl, draw_best_time
        call draw_table

        ld hl, rival_wins
        ld d, TIMES_TOP + 2
        ld a, EASY
_strength:
        push af
        push hl
        push de
        ld e, 18
        call print_strength
        pop de
        pop hl
        ld e, 24
        call draw_rival_wins
        ld e, 27
        call draw_rival_wins
        inc d
        pop af
        inc a
        cp HARD + 1
        jr nz, _strength
        ret

; Prints the count at HL at DE, and moves HL on. Keeps DE.
draw_rival_wins:
        ld a, (hl)
        inc hl
        push hl
        push de
        call print_small_number
        pop de
        pop hl
        ret

; The table at IY from row D, with the routine at HL for each result's figures. Leaves IY after it.
draw_table:
        ld c, '1' + STRESSED
_row:   push bc
        push hl
        push de
        push hl
        ld e, INITIALS_COLUMN - 2
        ld b, 1
        call draw_across
        call draw_initials
        pop hl
        ld a, (iy + RESULT_INITIALS)
        or a
        call nz, jump_to_hl
        ld de, RESULT_SIZE
        add iy, de
        pop de
        pop hl
        pop bc
        inc d
        inc c
        ld a, c
        cp '1' + STRESSED + TABLE_ROWS
        jr nz, _row
        ret

; Those of the result at IY, in row D. HL = the cell of the first. Keeps D.
draw_initials:
        ld e, INITIALS_COLUMN
        ld bc, INITIALS * 256 + '.'
        call draw_across
        ld a, (iy + RESULT_INITIALS)
        or a
        ret z
        ld b, 1
        call touch
        push de
        push hl
        push iy
        pop hl
        ld c, RESULT_INITIALS
        add hl, bc
        pop de
        push de
        ld c, INITIALS
        ldir
        pop hl
        pop de
        ret

; The figures of the result at IY, in row D.
draw_best_score:
        push de
        push iy
        pop hl
        ld e, 9
        call print_score
        pop de
        push de
        push iy
        pop hl
        ld bc, RESULT_LINES + 1
        add hl, bc
        ld e, 18
        ld c, 4
        call print_number
        pop de
        ld e, 26
        ld a, (iy + RESULT_LEVEL)
        jp print_small_number

draw_best_time:
        push iy
        pop hl
        ld e, 8
        jp print_time
