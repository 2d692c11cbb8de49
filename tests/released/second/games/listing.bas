10 REM a listing
