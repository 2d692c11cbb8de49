; The hardware's addresses, and ours. All of ours are above the RAM that the ULA slows down.

ULA_PORT        equ 0xFE
FIRST_HALF_ROW_PORT equ 0xFEFE
SPEAKER         equ 0x10
KEMPSTON_PORT   equ 0x1F
AY_SELECT_PORT  equ 0xFFFD
AY_DATA_PORT    equ 0xBFFD
ROM_FONT        equ 0x3D00
BITMAP          equ 0x4000
ATTRIBUTES      equ 0x5800
COLUMNS         equ 32
ROWS            equ 24
CELLS           equ COLUMNS * ROWS
JP_OPCODE       equ 0xC3

CODE_START      equ 0x8000
STACK_SIZE      equ 64
STACK_TOP       equ 0xBD00
HANDLER         equ 0xBDBD
VECTORS         equ 0xBE00

; From here on each table starts a page, so that one byte is its index.
WORK_START      equ 0xC000
; Each player has a record, and after that a mind.
player_1        equ 0xC000
player_2        equ 0xC800
; A row of a shape, moved to its column: the low bytes, and then the high ones.
spreads         equ 0xCD00
; For each row of the screen, which halves of the canvas may have changed.
touched         equ 0xCF00
; The tile that each cell is to show, and the one that it does.
canvas          equ 0xD000
shown           equ ATTRIBUTES + 0x8000
; The rows of the canvas that the pause's box has covered.
under_box       equ 0xDC00
; Each tile's attribute, and then a page for each line of its pattern.
tile_colours    equ 0xE000
WORK_END        equ 0xE900
