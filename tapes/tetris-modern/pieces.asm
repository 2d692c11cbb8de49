; The seven pieces, and how they twist.

; A piece has the number of its tile.
PIECES          equ 7

; A bit for each square of a 4x4 box, from the top left. The turns are 0, R, 2 and L.
shapes: dw 0x0F00, 0x2222, 0x00F0, 0x4444       ; I
        dw 0x6600, 0x6600, 0x6600, 0x6600       ; O
        dw 0x4E00, 0x4640, 0x0E40, 0x4C40       ; T
        dw 0x6C00, 0x4620, 0x06C0, 0x8C40       ; S
        dw 0xC600, 0x2640, 0x0C60, 0x4C80       ; Z
        dw 0x8E00, 0x6440, 0x0E20, 0x44C0       ; J
        dw 0x2E00, 0x4460, 0x0E80, 0xC440       ; L

; The offsets, right and up, at which a right turn is tried. The left turn that undoes it negates them.
TWIST_TRIES     equ 5
twists:         db 0, 0,  -1, 0,  -1, 1,   0, -2,  -1, -2       ; 0 to R
                db 0, 0,   1, 0,   1, -1,  0, 2,    1, 2        ; R to 2
                db 0, 0,   1, 0,   1, 1,   0, -2,   1, -2       ; 2 to L
                db 0, 0,  -1, 0,  -1, -1,  0, 2,   -1, 2        ; L to 0
i_twists:       db 0, 0,  -2, 0,   1, 0,  -2, -1,   1, 2
                db 0, 0,  -1, 0,   2, 0,  -1, 2,    2, -1
                db 0, 0,   2, 0,  -1, 0,   2, 1,   -1, -2
                db 0, 0,   1, 0,  -2, 0,   1, -2,  -2, 1

; The corners of the box that a T turns in.
CORNERS         equ 4
t_corners:      dw 0x8000, 0x2000, 0x0080, 0x0020

; DE = the shape of the falling piece, with B its column and C its turn.
current_shape:
        ld b, (ix + BOX_X)
        ld c, (ix + TURN)
        ld a, (ix + PIECE)
; DE = the shape of piece A in turn C. Keeps BC.
shape_of:
        add a, a
        add a, a
        add a, c
        add a, a
        ld hl, shapes - 8 * I_PIECE
        call add_a_to_hl
        ld e, (hl)
        inc hl
        ld d, (hl)
        ret

; HL = the offsets for the falling piece's right turn from turn A. Keeps C.
twists_from:
        add a, a
        ld b, a
        add a, a
        add a, a
        add a, b
        ld b, a
        ld a, (ix + PIECE)
        cp I_PIECE
        ld a, b
        ld hl, twists
        jr nz, _not_i
        ld hl, i_twists
_not_i: jp add_a_to_hl
