; A game's menu that keeps reading the keyboard, both through the ROM and by itself. It stirs a
; random number as it goes, so no pass is like the last and none can be skipped.

KEY_SCAN        equ 028Eh
KEYBOARD        equ 0FEFEh

        org 32768

menu    call KEY_SCAN
        ld bc,KEYBOARD
row     in a,(c)
        xor h
        rlca
        ld h,a
        rlc b
        jr c,row
        ld hl,(seed)
        add hl,hl
        sbc a,a
        and 2Dh
        xor l
        ld l,a
        ld (seed),hl
        jr menu

seed    dw 1
