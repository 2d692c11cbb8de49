10 DEF FN d(x)=2*x: DIM m(2,2): LET a$="`1 \a\'."
20 BORDER 1: PRINT "\{16}\{2}Sums ";a$
30 FOR i=1 TO 3: GO SUB 100: NEXT i
40 INPUT "Number? ";n
50 PRINT "Twice is ";FN d(n): LPRINT "on paper"
60 BEEP .05,9: STOP
100 LET m(1,2)=m(1,2)+i: PRINT i,m(1,2): RETURN
