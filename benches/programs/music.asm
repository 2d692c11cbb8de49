; A 128K workload: each frame it writes every register of the sound chip, and then copies from
; each bank in turn to the screen until the next interrupt.

SELECT_PORT     equ 0FFFDh
DATA_PORT_HIGH  equ 0BFh
PAGING_PORT     equ 7FFDh
BASIC_ROM       equ 10h
BANK_M          equ 5B5Ch
FRAMES          equ 23672
SCREEN          equ 4000h
TOP_BANK        equ 0C000h

        org 32768

frame:  ld a, (FRAMES)
        ld (tune + 0), a
        rrca
        ld (tune + 2), a
        and 31
        ld (tune + 6), a
        ld hl, tune
        xor a
send:   ld bc, SELECT_PORT
        out (c), a
        ld b, DATA_PORT_HIGH + 1        ; OUTI takes one off first
        outi
        inc a
        cp tune_end - tune
        jr nz, send

        ld a, (FRAMES)
        ld (last_frame), a
work:   ld a, (bank)
        inc a
        and 7
        ld (bank), a
        call page
        ld hl, TOP_BANK
        ld de, SCREEN
        ld b, 0
mix:    ld a, (de)
        add a, (hl)
        adc a, b
        ld (de), a
        inc hl
        inc de
        djnz mix
        ld a, (FRAMES)
        ld hl, last_frame
        cp (hl)
        jr z, work
        jr frame

page:   or BASIC_ROM
        ld (BANK_M), a
        ld bc, PAGING_PORT
        out (c), a
        ret

; Three tones, noise on C, and a triangle envelope on B.
tune:   dw 100h, 80h, 1DEh
        db 0, 18h, 15, 16, 12
        dw 40h
        db 14
tune_end:
bank:   db 0
last_frame: db 0
