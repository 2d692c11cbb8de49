; The count before a game, during which each well shows who plays in it and with what keys.

COUNTDOWN_TIME  equ 120                 ; frames
; Rows of the field.
DIGIT_ROW       equ 17
HELP_ROW        equ 10
DIGIT_ROWS      equ 5
DIGIT_WIDTH     equ 4

; For each digit: the frames that are left when it appears, its tile, and its rows.
digits: db COUNTDOWN_TIME - 1, Z_PIECE, %1110, %0001, %0110, %0001, %1110
        db 84, O_PIECE, %1110, %0001, %0110, %1000, %1111
        db 49, S_PIECE, %0010, %0110, %0010, %0010, %0111
DIGIT_SIZE      equ 2 + DIGIT_ROWS
DIGIT_COUNT     equ ($ - digits) / DIGIT_SIZE

help_texts:     db "Left", 0, "Right", 0, "Turn<", 0, "Turn>", 0, "Down", 0, "Drop", 0, "Hold", 0
computer_text:  db "*COMPUTER", 0

start_countdown:
        ld hl, counting
        ld a, COUNTDOWN_TIME
        call set_state
        ld a, HELP_ROW
        call well_place
        ld a, (ix + STRENGTH)
        or a
        jr nz, _is_computer
        push de
        ld hl, help_texts
        ld b, ACTIONS
_label: push bc
        push de
        call print
        pop de
        pop bc
        inc d
        djnz _label
        pop de
        ld a, e
        add a, WIDTH - NAME_WIDTH
        ld e, a
        load_word h, l, KEY_TABLE
        push hl
        pop iy
        jp print_key_set
_is_computer:
        inc e
        push de
        ld hl, computer_text
        call print
        pop de
        inc d
        ld a, (ix + STRENGTH)
        jp print_strength

; A state. A direction that is held now is ready for the first piece, but taps are forgotten.
counting:
        ld (ix + PRESSED), 0
        dec (ix + TIMER)
        ld a, (ix + TIMER)
        jr z, _go
        cp DIGIT_ROW + 1
        jr c, _wipe
        ld hl, digits
        ld de, DIGIT_SIZE
        ld b, DIGIT_COUNT
_find:  cp (hl)
        jr z, draw_digit
        add hl, de
        djnz _find
        ret
_wipe:  ld c, EMPTY
        ld h, 0
        jp draw_in_row
_go:    ld hl, go_sound
        call start_sound
        ld hl, entering
        ld a, 1
        jp set_state

; The one of `digits` at HL.
draw_digit:
        inc hl
        ld c, (hl)
        push hl
        ld a, DIGIT_ROW
        call well_place
        ld a, e
        add a, (WIDTH - DIGIT_WIDTH) / 2
        ld e, a
        ld b, DIGIT_ROWS
        call touch
        pop de
        ld b, DIGIT_ROWS
_row:   inc de
        ld a, (de)
        rept 8 - DIGIT_WIDTH
        add a, a
        endm
        rept DIGIT_WIDTH
        ld (hl), EMPTY
        add a, a
        jr nc, $ + 3
        ld (hl), c
        inc hl
        endm
        ld a, COLUMNS - DIGIT_WIDTH
        call add_a_to_hl
        djnz _row
        ld hl, count_sound
        jp start_sound
