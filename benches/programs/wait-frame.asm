; Keeps time as games do: it waits for the ROM's count of frames to move, and then counts down.

FRAMES          equ 23672

        org 32768

again   ld hl,FRAMES
        ld a,(hl)
same    cp (hl)
        jr z,same
        ld bc,9000
delay   dec bc
        ld a,b
        or c
        jr nz,delay
        jr again
