; Korobeiniki, a Russian folk song of the 1860s, in our own arrangement.

; Pitches, in semitones from the C two octaves below middle C. An S means sharp.
NOTE_D2 equ 2
NOTE_E2 equ 4
NOTE_F2 equ 5
NOTE_A2 equ 9
NOTE_C3 equ 12
OCTAVE  equ 12
FIFTH   equ 7

; The melody's pitches are counted from MELODY_BASE, so that each has five bits.
MELODY_BASE equ 27
MELODY_BITS equ 0x1F
REST    equ 0
E4      equ 1
GS4     equ 5
A4      equ 6
B4      equ 8
C5      equ 9
D5      equ 11
E5      equ 13
F5      equ 14
G5      equ 16
GS5     equ 17
A5      equ 18
B5      equ 20
C6      equ 21
D6      equ 23

; A note lasts a quaver, unless one of these is added to it.
CROTCHET equ 1 * 32
DOTTED  equ 2 * 32
MINIM   equ 3 * 32

; A bar is a chord, and then eight quavers of melody.
MINOR_BIT equ 7
C_MAJOR equ NOTE_C3
D_MINOR equ NOTE_D2 + (1 << MINOR_BIT)
E_MAJOR equ NOTE_E2
F_MAJOR equ NOTE_F2
A_MINOR equ NOTE_A2 + (1 << MINOR_BIT)
END_OF_TUNE equ 255

tune:
        ; The song.
        db E_MAJOR, E4 + DOTTED, GS4, B4 + CROTCHET, GS4, E4
        db A_MINOR, A4 + DOTTED, C5, E5 + CROTCHET, D5, C5
        db E_MAJOR, B4 + DOTTED, C5, D5 + CROTCHET, E5 + CROTCHET
        db A_MINOR, C5 + CROTCHET, A4 + CROTCHET, A4 + MINIM
        db D_MINOR, F5 + DOTTED, G5, A5 + CROTCHET, G5, F5
        db A_MINOR, E5 + DOTTED, F5, E5 + CROTCHET, D5, C5
        db E_MAJOR, B4 + DOTTED, C5, D5 + CROTCHET, E5 + CROTCHET
        db A_MINOR, C5 + CROTCHET, A4 + CROTCHET, A4 + CROTCHET, REST + CROTCHET
        ; A descant, which starts an octave higher.
        db E_MAJOR, E5 + DOTTED, GS5, B5 + CROTCHET, GS5, E5
        db A_MINOR, A5 + CROTCHET, E5, A5, C6 + CROTCHET, B5, A5
        db E_MAJOR, GS5 + DOTTED, A5, B5 + CROTCHET, E5 + CROTCHET
        db A_MINOR, C6 + CROTCHET, A5 + CROTCHET, A5 + CROTCHET, G5, E5
        db D_MINOR, F5, F5, F5, G5, A5 + CROTCHET, G5, F5
        db C_MAJOR, E5, E5, E5, F5, G5 + CROTCHET, F5, E5
        db E_MAJOR, D5 + CROTCHET, C5, B4, GS4 + CROTCHET, B4 + CROTCHET
        db A_MINOR, A4 + MINIM, A4, C5, E5, G5
        ; An interlude in the major.
        db F_MAJOR, A5 + DOTTED, G5, F5 + CROTCHET, C5 + CROTCHET
        db C_MAJOR, E5 + DOTTED, F5, G5 + MINIM
        db D_MINOR, F5 + DOTTED, E5, D5 + CROTCHET, A4 + CROTCHET
        db A_MINOR, C5 + DOTTED, D5, E5 + MINIM
        db F_MAJOR, A5 + DOTTED, B5, C6 + CROTCHET, A5 + CROTCHET
        db C_MAJOR, G5 + DOTTED, F5, E5 + CROTCHET, G5 + CROTCHET
        db D_MINOR, F5, E5, D5, E5, F5 + CROTCHET, A5 + CROTCHET
        db E_MAJOR, GS5 + MINIM, E5 + CROTCHET, REST + CROTCHET
        ; A running variation.
        db E_MAJOR, E5, GS5, B5, GS5, E5, D5, C5, B4
        db A_MINOR, A4, C5, E5, A5, G5, E5, D5, C5
        db E_MAJOR, B4, GS4, B4, C5, D5, B4, E5, D5
        db A_MINOR, C5, E5, A4, C5, A4 + CROTCHET, B4, C5
        db D_MINOR, D5, F5, A5, D6, C6, A5, G5, F5
        db C_MAJOR, E5, G5, C6, G5, E5, F5, D5, C5
        db E_MAJOR, B4, E5, GS5, B5, A5, GS5, E5, D5
        db A_MINOR, C5, B4, A4 + MINIM, REST + CROTCHET
        db END_OF_TUNE
