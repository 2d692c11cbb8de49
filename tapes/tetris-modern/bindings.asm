; Which keys and which joystick each player has.

; A Sinclair joystick presses the keys of one half-row, and has that half-row's number.
NO_STICK        equ 1 * HALF_ROW
KEMPSTON_STICK  equ 2 * HALF_ROW
SINCLAIR_2      equ 3 * HALF_ROW
SINCLAIR_1      equ 4 * HALF_ROW
STICKS          equ 4

KEY_SETS        equ 3

; Keys that join half-rows and columns in a ring make each other's ghosts. Twelve is the most that
; need make no ring, so two players have no key for hold.
usual_keys:
        db KEY_P, KEY_O, KEY_L, KEY_S, KEY_SPACE, KEY_Q, KEY_X, KEMPSTON_STICK
        db KEY_E, KEY_Q, KEY_W, KEY_F, KEY_2, KEY_C, NO_KEY, NO_STICK
        db KEY_I, KEY_Y, KEY_U, KEY_K, KEY_7, KEY_M, NO_KEY, KEMPSTON_STICK

solo_keys:      ds KEY_SET_SIZE
left_keys:      ds KEY_SET_SIZE
right_keys:     ds KEY_SET_SIZE

; The order in which a set is shown and asked for.
listed_actions: db GO_LEFT, GO_RIGHT, TURN_LEFT, TURN_RIGHT, SOFT_DROP, HARD_DROP, HOLD

restore_usual_keys:
        ld hl, usual_keys
        ld de, solo_keys
        ld bc, KEY_SETS * KEY_SET_SIZE
        ldir
        ret

; Fills `keys_in_use` for A people. A key that one of their joysticks presses is left out.
choose_keys:
        ld hl, left_keys
        ld de, keys_in_use
        ld bc, 2 * KEY_SET_SIZE
        dec a
        jr nz, _copy
        ld hl, keys_in_use + KEY_SET_SIZE
        ld bc, KEY_SET_SIZE
        call fill
        ld hl, solo_keys
        ld de, keys_in_use
        ld c, KEY_SET_SIZE
_copy:  ldir
        ld a, (keys_in_use + SET_STICK)
        call drop_keys_of_stick
        ld a, (keys_in_use + KEY_SET_SIZE + SET_STICK)
; Takes from `keys_in_use` the keys that joystick A presses.
drop_keys_of_stick:
        cp SINCLAIR_2
        ret c
        ld c, a
        ld hl, keys_in_use
        ld b, 2 * KEY_SET_SIZE
_key:   ld a, (hl)
        sub c
        dec a
        cp KEY_BITS
        jr nc, _next
        ld (hl), NO_KEY
_next:  inc hl
        djnz _key
        ret

; Z if a game is on, and somebody in it has key A.
is_key_in_use:
        ld c, a
        ld a, (people)
        sub 1
        ret c
        ld a, c
        ld hl, keys_in_use
        ld bc, 2 * KEY_SET_SIZE
        cpir
        ret

; Stands in a set for a key that is about to be asked for.
UNASKED_KEY     equ MANY_KEYS
NAME_WIDTH      equ 5
long_names:     db "c CAPS", "s  SYM", "_SPACE"
LONG_NAMES      equ ($ - long_names) / (NAME_WIDTH + 1)
name_text:      db "*"
key_name:       db "     ", 0

; Prints at DE the names of the set of keys at IY, one to a row.
print_key_set:
        ld hl, listed_actions
        ld b, ACTIONS
_action:
        push bc
        push hl
        push de
        ld a, (hl)
        call name_action
        pop de
        push de
        ld hl, name_text
        call print
        pop de
        pop hl
        pop bc
        inc hl
        inc d
        djnz _action
        ret

; Sets `key_name` to what does action A in the set at IY.
name_action:
        push iy
        pop hl
        ld c, a
        call add_a_to_hl
        ld a, (hl)
        or a
        jr nz, name_key
        ld a, c
        cp HOLD
        ld a, NO_KEY
        jr nz, name_key
        ld a, (iy + TURN_LEFT)
        call name_key
        push af
        ld a, (iy + TURN_RIGHT)
        call name_key
        ld hl, key_name + NAME_WIDTH - 1
        ld (hl), a
        dec hl
        ld (hl), '+'
        dec hl
        pop af
        ld (hl), a
        ld hl, ' ' * 256 + ' '
        ld (key_name), hl
        ret

; Sets `key_name` to the name of key A, against its right edge. A = one character for that key.
name_key:
        push af
        ld hl, key_name
        ld bc, NAME_WIDTH
        ld a, ' '
        call fill
        pop af
        cp UNASKED_KEY
        ret z
        or a
        ld c, a
        ld a, '-'
        jr z, _short
        ld a, c
        call legend_of
        ld hl, long_names
        ld de, NAME_WIDTH
        ld b, LONG_NAMES
_long:  cp (hl)
        inc hl
        jr z, _copy
        add hl, de
        djnz _long
_short: ld (key_name + NAME_WIDTH - 1), a
        ret
_copy:  ld de, key_name
        ld bc, NAME_WIDTH
        ldir
        ret
