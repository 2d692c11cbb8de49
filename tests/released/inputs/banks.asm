; Marks each bank and starts the sound chip. Then, each frame, it counts and reads the chip back.
; On a 48K, the paging and the chip are not there, and it still counts.

        org 32768
start:  ld e, 7
mark:   ld a, e
        or 10h
        ld bc, 7FFDh
        out (c), a
        add a, 0A0h
        ld (0F000h), a
        dec e
        jp p, mark
        ld a, 13h
        out (c), a

        ld hl, tune
        xor a
send:   ld bc, 0FFFDh
        out (c), a
        ld b, 0C0h
        outi
        inc a
        cp 14
        jr nz, send

again:  halt
        call count
        call listen
        jr again

count:  ld hl, total
        inc (hl)
        ld a, (hl)
        and 7
        out (0FEh), a
        ret

listen: ld hl, heard
        xor a
hear:   ld bc, 0FFFDh
        out (c), a
        ini
        inc a
        cp 14
        jr nz, hear
done:   ret

tune:   db 10, 1, 20, 2, 30, 3, 5, 38h, 15, 16, 12, 0, 4, 14
total:  db 0
heard:  ds 14
        end start
