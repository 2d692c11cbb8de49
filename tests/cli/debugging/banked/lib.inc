        macro page_in bank
        ld a, 16 + bank
        ld bc, $7FFD
        out (c), a
        endm
