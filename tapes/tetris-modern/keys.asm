; Reads the keyboard and the joysticks.

; A key is its half-row times 32, and its bit there.
HALF_ROW        equ 32
KEY_BITS        equ 0x1F
key     macro name, half_row, place
name    equ half_row * HALF_ROW + (1 << place)
        endm

        key KEY_CAPS, 0, 0
        key KEY_X, 0, 2
        key KEY_C, 0, 3
        key KEY_A, 1, 0
        key KEY_S, 1, 1
        key KEY_F, 1, 3
        key KEY_G, 1, 4
        key KEY_Q, 2, 0
        key KEY_W, 2, 1
        key KEY_E, 2, 2
        key KEY_1, 3, 0
        key KEY_2, 3, 1
        key KEY_3, 3, 2
        key KEY_4, 3, 3
        key KEY_5, 3, 4
        key KEY_0, 4, 0
        key KEY_8, 4, 2
        key KEY_7, 4, 3
        key KEY_6, 4, 4
        key KEY_P, 5, 0
        key KEY_O, 5, 1
        key KEY_I, 5, 2
        key KEY_U, 5, 3
        key KEY_Y, 5, 4
        key KEY_ENTER, 6, 0
        key KEY_L, 6, 1
        key KEY_K, 6, 2
        key KEY_SPACE, 7, 0
        key KEY_SYMBOL, 7, 1
        key KEY_M, 7, 2
        key KEY_B, 7, 4
NO_KEY          equ 0

; The menus also take these. Each has more than one of KEY_BITS, so no real key is the same.
MENU_RIGHT      equ 0x11
MENU_LEFT       equ 0x12
MENU_DOWN       equ 0x13
MENU_UP         equ 0x14
MENU_FIRE       equ 0x15
MENU_BREAK      equ 0x16
MENU_DELETE     equ 0x17
MANY_KEYS       equ 0x1F

; What a key is with CAPS SHIFT. BREAK is found apart, since it counts among other keys too.
shifted_keys:
        db KEY_8, MENU_RIGHT, KEY_5, MENU_LEFT, KEY_6, MENU_DOWN, KEY_7, MENU_UP
        db KEY_0, MENU_DELETE, KEY_SPACE, NO_KEY
SHIFTED_KEYS    equ ($ - shifted_keys) / 2

; A Kempston's bits are right, left, down, up and fire.
STICK_BITS      equ 0x1F
kempston:       db 0
old_kempston:   db 0

matrix:         ds 8
; A key that is down by itself, or with CAPS SHIFT, cannot be a ghost. The menus ignore any other.
lone_key:       db 0
; Bit 1 is CAPS SHIFT, and bit 0 is SPACE.
break_keys:     db 0
BOTH_BREAK_KEYS equ 3
; What has been pressed since the scene last ran.
menu_key:       db 0

; With no interface the port reads 255, as long as the beam is in the border.
read_kempston:
        xor a
        in a, (KEMPSTON_PORT)
        cp STICK_BITS + 1
        jr c, _has_stick
        xor a
_has_stick:
        ld (kempston), a
        ret

read_keys:
        ld hl, matrix
        ld bc, FIRST_HALF_ROW_PORT
        ld de, 0                        ; D is the half-row's part of a key, and E the lone key
        in a, (c)
        cpl
        and KEY_BITS
        ld (hl), a
        and KEY_BITS - KEY_CAPS
        jr _add_keys
_half_row:
        in a, (c)
        cpl
        and KEY_BITS
        ld (hl), a
_add_keys:
        jr z, _next
        or d
        inc e
        dec e
        ld e, a
        jr z, _next
        ld e, MANY_KEYS
_next:  inc hl
        rlc b
        ld a, d
        add a, HALF_ROW
        ld d, a
        jr nc, _half_row
        call note_lone_key
        call note_stick
        jr note_break

; Z if A is a real key. Keeps all but B.
is_real_key:
        ld b, a
        and KEY_BITS
        jr z, _is_none
        dec a
        and b
        and KEY_BITS
        ld a, b
        ret
_is_none:
        inc a
        ld a, b
        ret

; Sets `menu_key` if E, the keys that are down apart from CAPS SHIFT, is one new key.
note_lone_key:
        ld a, (matrix)
        and KEY_CAPS
        ld d, a
        ld a, e
        or a
        jr nz, _is_known
        ld a, d
_is_known:
        ld hl, lone_key
        cp (hl)
        ret z
        ld (hl), a
        call is_real_key
        ret nz
        dec d
        jr nz, _note
        ld hl, shifted_keys
        ld b, SHIFTED_KEYS
_shifted:
        cp (hl)
        inc hl
        jr z, _found
        inc hl
        djnz _shifted
        jr _note
_found: ld a, (hl)
_note:  ld (menu_key), a
        ret

; Sets `menu_key` if the Kempston has moved or fired.
note_stick:
        ld hl, old_kempston
        ld a, (kempston)
        ld b, (hl)
        ld (hl), a
        xor b
        and (hl)
        ret z
        ld b, MENU_RIGHT - 1
_bit:   inc b
        rrca
        jr nc, _bit
        ld a, b
        ld (menu_key), a
        ret

; Sets `menu_key` if BREAK has gone down. A player who has CAPS SHIFT among their keys may overlap it
; with SPACE, so then the two must go down in the same frame.
note_break:
        ld a, (matrix)
        add a, a
        ld b, a
        ld a, (matrix + KEY_SPACE / HALF_ROW)
        and 1
        or b
        and BOTH_BREAK_KEYS
        ld hl, break_keys
        ld e, (hl)
        ld (hl), a
        cp BOTH_BREAK_KEYS
        ret nz
        cp e
        ret z
        ld a, e
        or a
        jr z, _note
        ld a, KEY_CAPS
        call is_key_in_use
        ret z
_note:  ld a, MENU_BREAK
        ld (menu_key), a
        ret

; A = the half-row of key A.
half_row_of:
        rlca
        rlca
        rlca
        and 7
        ret

; The keys that have no character of their own stand as small letters.
legends:        db "cZXCV", "ASDFG", "QWERT", "12345", "09876", "POIUY", "eLKJH", "_sMNB"

; A = the legend of the real key A. Keeps DE.
legend_of:
        ld c, a
        call half_row_of
        ld b, a
        add a, a
        add a, a
        add a, b
        ld hl, legends - 1
        call add_a_to_hl
_place: inc hl
        rr c
        jr nc, _place
        ld a, (hl)
        ret
