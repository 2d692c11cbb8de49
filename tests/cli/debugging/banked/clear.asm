        module gfx
@clear: xor a
plot:   dup 2
        nop
        edup
        ret
        endmodule
