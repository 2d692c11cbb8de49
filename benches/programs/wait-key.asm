; "Press any key", in contended memory.

KEYBOARD        equ 0FEh

        org 26000

wait    xor a
        in a,(KEYBOARD)
        cpl
        and 31
        jr z,wait
        ret
