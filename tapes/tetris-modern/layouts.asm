; Where things are on the screen. Each layout is the first members of a player, in their order.

place   macro row, column
        db column, row
        endm

; The place for what a layout does not show. The canvas goes on below the screen.
nowhere macro
        place ROWS + 2, 0
        endm

solo_layout:
        db BOTH_HALVES
        dw keys_in_use
        db 11, 10, LEFT_WALL
        place 4, 4
        place 4, 24
        db 5
        place 10, 1
        db 0
        place 16, 6
        place 19, 4
        db 10

BEST_PLACE      equ 13 * 256 + 1

solo_texts:
        text 9, 3, "*SCORE"
        text 15, 3, "*LEVEL"
        text 18, 4, "*ROWS"
one_well_texts:
        text 2, 4, "*HOLD"
        text 2, 24, "*NEXT"
        text 12, 4, "*BEST"
        db END_OF_TEXTS

sprint_layout:
        db BOTH_HALVES
        dw keys_in_use
        db 11, 10, LEFT_WALL
        place 4, 4
        place 4, 24
        db 5
        nowhere
        db 0
        nowhere
        place 16, 1
        db 10

CLOCK_PLACE     equ 10 * 256
BEST_TIME_PLACE equ 13 * 256

sprint_texts:
        text 9, 4, "*TIME"
        text 13, 7, "-"
        text 15, 4, "*ROWS"
        text 16, 5, "/40"
        db END_OF_TEXTS

left_layout:
        db LEFT_HALF
        dw keys_in_use
        db 5, 4, LEFT_WALL
        place 2, 0
        place 7, 0
        db 3
        place 23, 9
        db 1
        place 17, 2
        place 20, 0
        db 3

right_layout:
        db RIGHT_HALF
        dw keys_in_use + KEY_SET_SIZE
        db 17, 27, RIGHT_WALL
        place 2, 28
        place 7, 28
        db 3
        place 23, 23
        db 1
        place 17, 30
        place 20, 28
        db 16

duel_texts:
        text 0, 0, "*HOLD"
        text 0, 28, "*HOLD"
        text 5, 0, "*NEXT"
        text 5, 28, "*NEXT"
        text 16, 1, "*LVL"
        text 16, 29, "*LVL"
        text 19, 0, "*ROWS"
        text 19, 28, "*ROWS"
        text 23, 3, "*SCORE"
        text 23, 17, "*SCORE"
        db END_OF_TEXTS

demo_layout:
        db RIGHT_HALF
        dw 0
        db 21, 31, RIGHT_WALL
        nowhere
        nowhere
        db 1
        nowhere
        db 0
        nowhere
        place 23, 22
        db 19
