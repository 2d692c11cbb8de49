; Makes the border red while any key is down, and blue otherwise, DELAY frames late.
; The assembler's command line gives DELAY, from 0 to 7.

        org 32768
        ld d,0                  ; a bit for each recent frame, set if a key was down
again:  halt
        xor a
        in a,(254)
        or 0xE0
        cp 0xFF                 ; carry if a key is down
        rl d
        ld a,1
        bit DELAY,d
        jr z,show
        inc a
show:   out (254),a
        jr again
