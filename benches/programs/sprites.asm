; A game in play: it walks a table of objects by IX, and shifts each one's sprite onto the screen.

SCREEN_HIGH     equ 40h
OBJECTS         equ 12
; The fields of an object.
X               equ 0
SPEED           equ 1
STATE           equ 2
SIZE            equ 3

        org 32768

frame   ld ix,objects
        ld b,OBJECTS
object  push bc
        ld a,(ix+X)
        add a,(ix+SPEED)
        add a,b
        ld (ix+X),a
        bit 0,(ix+STATE)
        call z,draw
        ld de,SIZE
        add ix,de
        pop bc
        djnz object
        jr frame

draw    ld l,a
        ld h,SCREEN_HIGH
        ld de,frame                     ; any bytes will do for a sprite
        ld b,16
row     ld a,(de)
        inc de
        ld c,0
        srl a
        rr c
        srl a
        rr c
        xor (hl)
        ld (hl),a
        inc l
        ld a,c
        xor (hl)
        ld (hl),a
        dec l
        inc h
        djnz row
        ret

objects ds OBJECTS * SIZE
