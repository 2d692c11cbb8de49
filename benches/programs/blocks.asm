; A game that lives on block instructions: it searches a buffer, and then copies it to the screen.

SCREEN          equ 16384
BUFFER          equ 40000
LENGTH          equ 2048

        org 32768

again   ld hl,BUFFER
        inc (hl)
        ld bc,LENGTH
        ld a,255
        cpir
        ld hl,BUFFER
        ld de,SCREEN
        ld bc,LENGTH
        ldir
        ld a,LENGTH / 8 - 1
        ld hl,BUFFER
eight   rept 8
        ldi
        endm
        dec a
        jr nz,eight
        jr again
