; The screen on which keys are redefined and joysticks are chosen.

KEYS_TOP        equ 2
FIRST_SET_COLUMN equ 12
SET_PITCH       equ 7
STICKS_TOP      equ 14
STICK_COLUMN    equ 21
PROMPT_TOP      equ 21

controls_texts:
        text KEYS_TOP - 2, FIRST_SET_COLUMN, "ALONE   LEFT  RIGHT"
        text KEYS_TOP + 0, 1, "Move left"
        text KEYS_TOP + 1, 1, "Move right"
        text KEYS_TOP + 2, 1, "Turn left"
        text KEYS_TOP + 3, 1, "Turn right"
        text KEYS_TOP + 4, 1, "Soft drop"
        text KEYS_TOP + 5, 1, "Hard drop"
        text KEYS_TOP + 6, 1, "Hold"
        db END_OF_TEXTS

controls_menu:
        menu_at 1, show_title
        item KEY_1, STICKS_TOP - 3, define_solo_keys, "*1* New keys alone"
        item KEY_2, STICKS_TOP - 2, define_left_keys, "*2* New keys left"
        item KEY_3, STICKS_TOP - 1, define_right_keys, "*3* New keys right"
        setting KEY_4, STICKS_TOP, change_solo_stick, "*4* Joystick alone"
        setting KEY_5, STICKS_TOP + 1, change_left_stick, "*5* Joystick left"
        setting KEY_6, STICKS_TOP + 2, change_right_stick, "*6* Joystick right"
        item KEY_7, STICKS_TOP + 3, reset_controls, "*7* Back to the usual ones"
        item KEY_0, STICKS_TOP + 4, show_title, "*0* Done"
        db END_OF_MENU

stick_texts:    db "none      ", 0, "Kempston  ", 0, "Sinclair 2", 0, "Sinclair 1", 0

; Each is two lines.
usual_prompt:   db "A joystick's *up* turns,", 0, "and its *fire* drops.", 0
key_prompt:     db "Press the key for the *?", 0, "*BREAK* or *fire* gives up.", 0
hold_prompt:    db "Press the key for hold, or", 0, "*ENTER* to hold with both turns.", 0
taken_prompt:   db "That key is taken.", 0, "Press another for the *?", 0

; The set that is being defined, and its column on the screen.
defined_set:    dw 0
defined_column: db 0
; How many of its keys have been given.
defined_count:  db 0
; Its keys as they were.
old_keys:       ds ACTIONS

show_controls:
        ld hl, in_menu
        call new_menu_screen
        ld hl, controls_texts
        call print_texts
        ld hl, controls_menu
        call open_menu
        ld hl, usual_prompt
        call draw_prompt
; Draws each set as a game would have it, and each joystick.
draw_bindings:
        ld a, 1
        call choose_keys
        ld iy, keys_in_use
        ld de, KEYS_TOP * 256 + FIRST_SET_COLUMN
        call print_key_set
        ld a, 2
        call choose_keys
        ld de, KEYS_TOP * 256 + FIRST_SET_COLUMN + SET_PITCH
        call print_key_set
        ld iy, keys_in_use + KEY_SET_SIZE
        ld de, KEYS_TOP * 256 + FIRST_SET_COLUMN + 2 * SET_PITCH
        call print_key_set
        ld a, (solo_keys + SET_STICK)
        ld d, STICKS_TOP
        call draw_stick
        ld a, (left_keys + SET_STICK)
        ld d, STICKS_TOP + 1
        call draw_stick
        ld a, (right_keys + SET_STICK)
        ld d, STICKS_TOP + 2
; Prints the name of joystick A in row D.
draw_stick:
        call half_row_of
        dec a
        ld e, STICK_COLUMN
        ld hl, stick_texts
        jp print_choice

; The one at HL.
draw_prompt:
        push hl
        ld de, PROMPT_TOP * 256
        ld bc, COLUMNS * 256 + ' '
        ld a, 2
        call draw_block
        pop hl
        inc e
        call print
        ld de, 256 * (PROMPT_TOP + 1) + 1
        jp print

reset_controls:
        call restore_usual_keys
        jr draw_bindings

change_solo_stick:
        ld hl, solo_keys + SET_STICK
        xor a
        jr change_stick
change_left_stick:
        ld hl, left_keys + SET_STICK
        ld a, (right_keys + SET_STICK)
        jr change_stick
change_right_stick:
        ld hl, right_keys + SET_STICK
        ld a, (left_keys + SET_STICK)
; Moves the joystick at HL on by the step C. It passes over A, which is the other player's.
change_stick:
        ld e, a
_step:  ld a, (hl)
        call half_row_of
        ld (hl), a
        ld b, STICKS
        call step_round
        ld a, (hl)
        rrca
        rrca
        rrca
        ld (hl), a
        cp NO_STICK
        jr z, _is_free
        cp e
        jr z, _step
_is_free:
        jp draw_bindings

define_solo_keys:
        ld hl, solo_keys
        ld a, FIRST_SET_COLUMN
        jr define_keys
define_left_keys:
        ld hl, left_keys
        ld a, FIRST_SET_COLUMN + SET_PITCH
        jr define_keys
define_right_keys:
        ld hl, right_keys
        ld a, FIRST_SET_COLUMN + 2 * SET_PITCH
; Starts asking for the set at HL, which is shown in column A.
define_keys:
        ld (defined_set), hl
        ld (defined_column), a
        push hl
        ld de, old_keys
        ld bc, ACTIONS
        ldir
        pop hl
        ld c, ACTIONS
        ld a, UNASKED_KEY
        call fill
        xor a
        ld (defined_count), a
        ld hl, defining
        call set_scene
ask_for_key:
        call draw_bindings
        ld a, (defined_column)
        add a, NAME_WIDTH - 1
        ld e, a
        ld a, (defined_count)
        add a, KEYS_TOP
        ld d, a
        ld bc, 1 * 256 + '?' + STRESSED
        call draw_across
        ld hl, key_prompt
        call is_hold_asked
        jp nz, draw_prompt
        ld hl, hold_prompt
        jp draw_prompt

; Z if it is hold, which comes last.
is_hold_asked:
        ld a, (defined_count)
        cp ACTIONS - 1
        ret

; A scene.
defining:
        ld a, (menu_key)
        cp MENU_BREAK
        jr z, _give_up
        cp MENU_FIRE
        jr z, _give_up
        call is_real_key
        ret nz
        ld e, a
        cp KEY_ENTER
        jr nz, _is_not_enter
        ld e, NO_KEY
        call is_hold_asked
        jr z, _take
        jr _refuse
_is_not_enter:
        ; Two players cannot share a key, but either can have one that is also used alone.
        ld hl, solo_keys
        ld bc, KEY_SET_SIZE
        ld a, (defined_column)
        cp FIRST_SET_COLUMN
        jr z, _search
        ld hl, left_keys
        ld c, 2 * KEY_SET_SIZE
_search:
        ld a, e
        cpir
        jr nz, _take
_refuse:
        ld hl, land_sound
        call start_sound
        ld hl, taken_prompt
        jp draw_prompt
_take:  ld a, (defined_count)
        ld hl, listed_actions
        call add_a_to_hl
        ld a, (hl)
        ld hl, (defined_set)
        call add_a_to_hl
        ld (hl), e
        ld hl, turn_sound
        call start_sound
        call is_hold_asked
        jr z, _finish
        inc a
        ld (defined_count), a
        jp ask_for_key
_give_up:
        ld hl, old_keys
        ld de, (defined_set)
        ld bc, ACTIONS
        ldir
_finish:
        ld hl, in_menu
        call set_scene
        ld hl, usual_prompt
        call draw_prompt
        jp draw_bindings
