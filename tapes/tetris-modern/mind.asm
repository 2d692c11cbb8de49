; What the computer keeps when it is a player, as offsets from IY. It has a page to itself.

offset  defl 0

; These three have a byte for each column, counted as BOX_X is, so the walls are among them.
MIND_COLUMNS    equ 16
        member HEIGHTS, MIND_COLUMNS
        member COLUMN_COSTS, MIND_COLUMNS       ; for a square there
        member TRIAL_HEIGHTS, MIND_COLUMNS      ; with the piece in the place that is being tried

; A row of `strengths` gives these.
STRENGTH_START equ offset
        member REACTION, 1              ; frames from a piece's entry to the first tap
        member PACE, 1                  ; frames from one tap to the next
        member DWELL, 1                 ; the least frames from a piece's entry to its drop
        member DROP_ACTION, 1
        member CHOICE_COUNT, 1          ; 2 if it uses hold, and otherwise 1
        member BUILDS_BELOW, 1          ; it builds for a tetris while the stack is lower than this
        member BLUR, 1                  ; a mask for the random error in each cost
STRENGTH_SIZE equ offset - STRENGTH_START

; A style gives these costs. A step is how much higher a column is than its neighbour on the side
; of the middle.
STEEPEST        equ 4
STYLE_START equ offset
        member STEP_COSTS, 2 * STEEPEST + 1
        member EDGE_STEP_COSTS, 2 * STEEPEST + 1
        member GAP_COST, 1              ; for each column with a gap under the piece
        member GAP_ROW_COST, 1          ; and for each row of that gap
        member BLOCKING_COST, 1         ; for each column that should be kept open
        member CLEAR_COSTS, 5           ; for clearing 0 to 4 rows
        member I_COST, 1                ; for using up an I
        member CLIFF_COST, 1            ; for each row by which a step is beyond its table
STYLE_SIZE equ offset - STYLE_START

; The piece that is being tried, in one turn. Rows are counted from 0 at the top of its box.
OUTLINE_START equ offset
        member DEPTHS, 4                ; for each column, one more than its lowest row, or else 0
        member TOPS, 4                  ; and its highest row
        member ROW_SQUARES, 4           ; how many squares each row has
        member ROW_SUM, 1               ; the rows of the four squares, added up
OUTLINE_SIZE equ offset - OUTLINE_START

        member THOUGHT, 2               ; the routine for the next step, or 0 once there is a plan
        member CHOICES, 2               ; the next piece, and the one that hold would give for it
        member NEXT_MASK, 1             ; how far the survey has got in FORESEEN
        member STACK_HEIGHT, 1
        member HOLE_ROOF, 1             ; the row over the highest hole, or 0 for none
        member IS_BUILDING, 1
        member TAP_FALL, 1              ; rows that a piece falls between taps

        member TRY_CHOICE, 1
        member TRY_TURN, 1
        member TRY_X, 1
        member TRY_WAY, 1               ; -1 or 1
        member TRY_Y, 1                 ; how high the piece would still be by then
        member LEAST_COST, 2
        member PLAN_HOLDS, 1
        member PLAN_TURN, 1
        member PLAN_X, 1

        member IS_STEERING, 1
        member AGE, 1                   ; frames since the piece's entry
        member TAP_WAIT, 1
        member TAPS_LEFT, 1
        member LAST_PLACE, 1            ; the piece's turn and column at the last tap

        if offset > MASKS
        .error "a mind's members are out of reach of IY"
        endif

; The masks of the field once the falling piece has landed.
FORESEEN        equ MASKS
FORESEEN_SIZE   equ 2 * (FLOOR_ROWS + TOP_ROW + 1)
; How many squares each of its rows has. This is the place for row 0, and a box may reach below it.
ROW_COUNTS      equ FORESEEN + FORESEEN_SIZE + FLOOR_ROWS
