; A title tune for the beeper: two voices, each a counter, with a port write for each in every pass.

SPEAKER         equ 0FEh
EAR             equ 10h

        org 32768

        di
        ld de,4033h
        ld hl,0
pass    ld a,h
        dec d
        jr nz,first
        ld d,40h
        xor EAR
        ld h,a
first   out (SPEAKER),a
        ld a,l
        dec e
        jr nz,second
        ld e,33h
        xor EAR
        ld l,a
second  out (SPEAKER),a
        jr pass
