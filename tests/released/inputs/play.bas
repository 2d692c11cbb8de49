10 PLAY "cde": PRINT "played"
