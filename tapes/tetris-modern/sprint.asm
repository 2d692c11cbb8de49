; Forty rows against the clock. It is all at level 1, so that times can be compared.

SPRINT_ROWS     equ 0x40                ; in BCD
; More rows than a sprint can have.
NEVER           equ 100

; A time is a BCD figure like a score: 0, the minutes, the seconds and the hundredths.
clock:          db 0, 0, 0, 0
longest_time:   db 0, 0x99, 0x59, 0x98
FRAME_HUNDREDTHS equ 2

set_up_sprint:
        ld hl, sprint_layout
        ld a, 1
        call start_player
        ld (ix + LINES_TO_LEVEL), NEVER
        ld hl, sprint_texts
        call print_texts
        ld hl, one_well_texts
        call print_texts
        ld hl, best_times + RESULT_FIGURE
        ld de, BEST_TIME_PLACE
        ld a, (best_times + RESULT_INITIALS)
        or a
        call nz, print_time
        ld hl, 0
        ld (clock), hl
        ld (clock + 2), hl
        jr draw_clock

; Carry if the player has rows still to clear.
has_rows_to_go:
        ld a, (player_1 + LINES + 1)
        cp SPRINT_ROWS
        ret

; Z if this is a sprint, and its last rows have been wiped away.
is_sprint_over:
        ld a, (mode)
        cp SPRINT
        ret nz
        call has_rows_to_go
        ret c
        ld de, entering
        jp is_in_state

; The clock runs from the end of the countdown to the landing that fills the last row.
run_clock:
        ld ix, player_1
        ld de, counting
        call is_in_state
        ret z
        call has_rows_to_go
        ret nc
        ld de, clock
        ld hl, longest_time
        call compare_figures
        ret z
        ld hl, clock + 3
        ld a, (hl)
        add a, FRAME_HUNDREDTHS
        daa
        ld (hl), a
        dec hl
        ld a, (hl)
        adc a, 0
        daa
        ld (hl), a
        sub 0x60
        jr nz, draw_clock
        ld (hl), a
        dec hl
        ld a, (hl)
        add a, 1
        daa
        ld (hl), a
draw_clock:
        ld hl, clock
        ld de, CLOCK_PLACE
; Prints the time at HL in the eight columns from DE, as 1:23.46.
print_time:
        inc hl
        push hl
        push de
        ld c, 2
        call print_number
        pop de
        ld b, 1
        call touch
        pop de
        inc hl
        inc hl
        ld (hl), ':'
        call put_next_pair
        ld (hl), '.'
; Puts the two digits of the byte after DE in the cells after HL, and moves both on.
put_next_pair:
        inc de
        inc hl
        ld a, (de)
        ld (hl), a
        ld a, '0'
        rld
        ld (hl), a
        inc hl
        ld a, (de)
        and 0x0F
        or '0'
        ld (hl), a
        inc hl
        ret
