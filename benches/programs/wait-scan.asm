; Waits for a key by calling the ROM's keyboard scan.

KEY_SCAN        equ 028Eh

        org 32768

wait    call KEY_SCAN
        inc e
        jr z,wait
        ret
