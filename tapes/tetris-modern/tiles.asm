; What a cell can show: a pattern in a pair of colours.

; Those below ODD_TILES all have one pattern, so most changes are to an attribute alone. That is why
; an empty cell of a well is a black block. 32 to 127 are the ROM's characters.
EMPTY           equ 0
GREY            equ 1
FLASH           equ 2
I_PIECE         equ 10
O_PIECE         equ 11
T_PIECE         equ 12
S_PIECE         equ 13
Z_PIECE         equ 14
J_PIECE         equ 15
ODD_TILES       equ 16
L_PIECE         equ 16
SHADOW          equ 17
GROUND          equ 18
; A wall is half a cell thick, which leaves a gap between it and the panel.
LEFT_WALL       equ 19
RIGHT_WALL      equ 20
; Added to a wall, this makes it red.
AS_METER        equ 2
; Added to a character, this makes it yellow.
STRESSED        equ 128

BLACK           equ 0
BLUE            equ 1
RED             equ 2
MAGENTA         equ 3
GREEN           equ 4
CYAN            equ 5
YELLOW          equ 6
WHITE           equ 7
PAPER           equ 8
BRIGHT          equ 64

block:  db %00000001, %00000001, %00000011, %00000001, %00000011, %00000101, %00101011, %11111111
mixed:  db %00000001, %00101011, %01010101, %00101011, %01010101, %00101011, %01010111, %11111111
dotted: db %10101010, %00000000, %10000010, %00000000, %10000010, %00000000, %10101010, %00000000
brick:  db %11111110, %11111110, %11111110, %00000000, %11101111, %11101111, %11101111, %00000000
left_bricks:
        db %00001110, %00001110, %00001110, %00000000, %00001110, %00001110, %00001110, %00000000
right_bricks:
        db %11100000, %11100000, %11100000, %00000000, %11100000, %11100000, %11100000, %00000000
left_bar:
        db %00011110, %00011110, %00011110, %00011110, %00011110, %00011110, %00011110, %00000000
right_bar:
        db %11110000, %11110000, %11110000, %11110000, %11110000, %11110000, %11110000, %00000000

tile    macro number, colours, pattern
        db number, colours
        dw pattern
        endm

; Blue is too dark to be seen against black, so a J has white edges.
tiles:  tile EMPTY,     BLACK * PAPER + BLACK,                  block
        tile GREY,      WHITE * PAPER + BLACK,                  block
        tile FLASH,     BRIGHT + WHITE * PAPER + WHITE,         block
        tile I_PIECE,   BRIGHT + CYAN * PAPER + BLACK,          block
        tile O_PIECE,   BRIGHT + YELLOW * PAPER + BLACK,        block
        tile T_PIECE,   BRIGHT + MAGENTA * PAPER + BLACK,       block
        tile S_PIECE,   BRIGHT + GREEN * PAPER + BLACK,         block
        tile Z_PIECE,   BRIGHT + RED * PAPER + BLACK,           block
        tile J_PIECE,   BRIGHT + BLUE * PAPER + WHITE,          block
        tile L_PIECE,   BRIGHT + YELLOW * PAPER + RED,          mixed
        tile SHADOW,    BLACK * PAPER + WHITE,                  dotted
        tile GROUND,    BLACK * PAPER + CYAN,                   brick
        tile LEFT_WALL, BLACK * PAPER + CYAN,                   left_bricks
        tile RIGHT_WALL, BLACK * PAPER + CYAN,                  right_bricks
        tile LEFT_WALL + AS_METER, BRIGHT + RED,                left_bar
        tile RIGHT_WALL + AS_METER, BRIGHT + RED,               right_bar
TILES   equ ($ - tiles) / 4

make_tiles:
        ld ix, tiles
        ld c, TILES
_tile:  ld e, (ix + 0)
        ld a, (ix + 1)
        load_word h, l, 2
        call add_tile
        ld de, 4
        add ix, de
        dec c
        jr nz, _tile

        ld hl, ROM_FONT
        ld e, ' '
_character:
        push hl
        ld a, BRIGHT + WHITE
        call add_tile
        pop hl
        set 7, e
        ld a, BRIGHT + YELLOW
        call add_tile
        res 7, e
        inc e
        jp p, _character
        ret

; Number E, in colours A, with the pattern at HL. Leaves HL after that, and keeps C and E.
add_tile:
        ld d, HIGH tile_colours
        ld (de), a
        ld b, 8
_line:  inc d
        ld a, (hl)
        ld (de), a
        inc hl
        djnz _line
        ret
