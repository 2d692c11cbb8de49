; A speed workload that lives in contended memory, stack and all, and keeps changing every byte
; of the screen.

SCREEN          equ 16384
BITMAP_LENGTH   equ 6144
ATTRIBUTES      equ SCREEN + BITMAP_LENGTH

        org 26000

redraw  inc ixl                         ; each pass draws something new
        ld hl,SCREEN
        ld c,BITMAP_LENGTH / 32
line    call draw_line
        dec c
        jr nz,line

        ld a,ixl
        and 127
        ld (hl),a
        ld de,ATTRIBUTES + 1
        ld bc,767
        ldir
        jr redraw

draw_line
        push bc
        ld b,32
        ld e,ixl
cell    ld a,(hl)
        rlca
        xor l
        add a,e
        ld (hl),a
        inc hl
        djnz cell
        pop bc
        ret
