; Where things are on the screen. Each layout is the first members of a player, in their order.

place   macro row, column
        db column, row
        endm

solo_layout:
        db BOTH_HALVES
        dw solo_keys
        db STICK_BITS, 11, 10
        place 4, 4
        place 4, 24
        db 5
        place 10, 1
        place 16, 6
        place 19, 4
        db 10

BEST_PLACE      equ 13 * 256 + 1

solo_texts:
        text 2, 4, "*HOLD"
        text 2, 24, "*NEXT"
        text 9, 3, "*SCORE"
        text 12, 4, "*BEST"
        text 15, 3, "*LEVEL"
        text 18, 3, "*LINES"
        db END_OF_TEXTS

left_layout:
        db LEFT_HALF
        dw left_keys
        db 0, 5, 4
        place 3, 0
        place 7, 0
        db 3
        place 0, 7
        place 17, 1
        place 20, 0
        db 3

right_layout:
        db RIGHT_HALF
        dw right_keys
        db STICK_BITS, 17, 27
        place 3, 28
        place 7, 28
        db 3
        place 0, 24
        place 17, 29
        place 20, 28
        db 16

duel_texts:
        text 0, 1, "*SCORE"
        text 0, 18, "*SCORE"
        text 2, 0, "*HOLD"
        text 2, 28, "*HOLD"
        text 6, 0, "*NEXT"
        text 6, 28, "*NEXT"
        text 16, 0, "*LVL"
        text 16, 29, "*LVL"
        text 19, 0, "*ROWS"
        text 19, 28, "*ROWS"
        db END_OF_TEXTS
