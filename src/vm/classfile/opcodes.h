/* The instruction set of JVMS 6.5. */
#ifndef VM_CLASSFILE_OPCODES_H
#define VM_CLASSFILE_OPCODES_H

#include <stdint.h>

/* Constant, mnemonic and length in bytes (0 where it varies), in the order of the opcodes. */
/* clang-format off */
#define OPCODES(X) \
    X(NOP, nop, 1) X(ACONST_NULL, aconst_null, 1) X(ICONST_M1, iconst_m1, 1) \
    X(ICONST_0, iconst_0, 1) X(ICONST_1, iconst_1, 1) X(ICONST_2, iconst_2, 1) \
    X(ICONST_3, iconst_3, 1) X(ICONST_4, iconst_4, 1) X(ICONST_5, iconst_5, 1) \
    X(LCONST_0, lconst_0, 1) X(LCONST_1, lconst_1, 1) X(FCONST_0, fconst_0, 1) \
    X(FCONST_1, fconst_1, 1) X(FCONST_2, fconst_2, 1) X(DCONST_0, dconst_0, 1) \
    X(DCONST_1, dconst_1, 1) X(BIPUSH, bipush, 2) X(SIPUSH, sipush, 3) X(LDC, ldc, 2) \
    X(LDC_W, ldc_w, 3) X(LDC2_W, ldc2_w, 3) X(ILOAD, iload, 2) X(LLOAD, lload, 2) \
    X(FLOAD, fload, 2) X(DLOAD, dload, 2) X(ALOAD, aload, 2) X(ILOAD_0, iload_0, 1) \
    X(ILOAD_1, iload_1, 1) X(ILOAD_2, iload_2, 1) X(ILOAD_3, iload_3, 1) X(LLOAD_0, lload_0, 1) \
    X(LLOAD_1, lload_1, 1) X(LLOAD_2, lload_2, 1) X(LLOAD_3, lload_3, 1) X(FLOAD_0, fload_0, 1) \
    X(FLOAD_1, fload_1, 1) X(FLOAD_2, fload_2, 1) X(FLOAD_3, fload_3, 1) X(DLOAD_0, dload_0, 1) \
    X(DLOAD_1, dload_1, 1) X(DLOAD_2, dload_2, 1) X(DLOAD_3, dload_3, 1) X(ALOAD_0, aload_0, 1) \
    X(ALOAD_1, aload_1, 1) X(ALOAD_2, aload_2, 1) X(ALOAD_3, aload_3, 1) X(IALOAD, iaload, 1) \
    X(LALOAD, laload, 1) X(FALOAD, faload, 1) X(DALOAD, daload, 1) X(AALOAD, aaload, 1) \
    X(BALOAD, baload, 1) X(CALOAD, caload, 1) X(SALOAD, saload, 1) X(ISTORE, istore, 2) \
    X(LSTORE, lstore, 2) X(FSTORE, fstore, 2) X(DSTORE, dstore, 2) X(ASTORE, astore, 2) \
    X(ISTORE_0, istore_0, 1) X(ISTORE_1, istore_1, 1) X(ISTORE_2, istore_2, 1) \
    X(ISTORE_3, istore_3, 1) X(LSTORE_0, lstore_0, 1) X(LSTORE_1, lstore_1, 1) \
    X(LSTORE_2, lstore_2, 1) X(LSTORE_3, lstore_3, 1) X(FSTORE_0, fstore_0, 1) \
    X(FSTORE_1, fstore_1, 1) X(FSTORE_2, fstore_2, 1) X(FSTORE_3, fstore_3, 1) \
    X(DSTORE_0, dstore_0, 1) X(DSTORE_1, dstore_1, 1) X(DSTORE_2, dstore_2, 1) \
    X(DSTORE_3, dstore_3, 1) X(ASTORE_0, astore_0, 1) X(ASTORE_1, astore_1, 1) \
    X(ASTORE_2, astore_2, 1) X(ASTORE_3, astore_3, 1) X(IASTORE, iastore, 1) \
    X(LASTORE, lastore, 1) X(FASTORE, fastore, 1) X(DASTORE, dastore, 1) X(AASTORE, aastore, 1) \
    X(BASTORE, bastore, 1) X(CASTORE, castore, 1) X(SASTORE, sastore, 1) X(POP, pop, 1) \
    X(POP2, pop2, 1) X(DUP, dup, 1) X(DUP_X1, dup_x1, 1) X(DUP_X2, dup_x2, 1) X(DUP2, dup2, 1) \
    X(DUP2_X1, dup2_x1, 1) X(DUP2_X2, dup2_x2, 1) X(SWAP, swap, 1) X(IADD, iadd, 1) \
    X(LADD, ladd, 1) X(FADD, fadd, 1) X(DADD, dadd, 1) X(ISUB, isub, 1) X(LSUB, lsub, 1) \
    X(FSUB, fsub, 1) X(DSUB, dsub, 1) X(IMUL, imul, 1) X(LMUL, lmul, 1) X(FMUL, fmul, 1) \
    X(DMUL, dmul, 1) X(IDIV, idiv, 1) X(LDIV, ldiv, 1) X(FDIV, fdiv, 1) X(DDIV, ddiv, 1) \
    X(IREM, irem, 1) X(LREM, lrem, 1) X(FREM, frem, 1) X(DREM, drem, 1) X(INEG, ineg, 1) \
    X(LNEG, lneg, 1) X(FNEG, fneg, 1) X(DNEG, dneg, 1) X(ISHL, ishl, 1) X(LSHL, lshl, 1) \
    X(ISHR, ishr, 1) X(LSHR, lshr, 1) X(IUSHR, iushr, 1) X(LUSHR, lushr, 1) X(IAND, iand, 1) \
    X(LAND, land, 1) X(IOR, ior, 1) X(LOR, lor, 1) X(IXOR, ixor, 1) X(LXOR, lxor, 1) \
    X(IINC, iinc, 3) X(I2L, i2l, 1) X(I2F, i2f, 1) X(I2D, i2d, 1) X(L2I, l2i, 1) X(L2F, l2f, 1) \
    X(L2D, l2d, 1) X(F2I, f2i, 1) X(F2L, f2l, 1) X(F2D, f2d, 1) X(D2I, d2i, 1) X(D2L, d2l, 1) \
    X(D2F, d2f, 1) X(I2B, i2b, 1) X(I2C, i2c, 1) X(I2S, i2s, 1) X(LCMP, lcmp, 1) \
    X(FCMPL, fcmpl, 1) X(FCMPG, fcmpg, 1) X(DCMPL, dcmpl, 1) X(DCMPG, dcmpg, 1) X(IFEQ, ifeq, 3) \
    X(IFNE, ifne, 3) X(IFLT, iflt, 3) X(IFGE, ifge, 3) X(IFGT, ifgt, 3) X(IFLE, ifle, 3) \
    X(IF_ICMPEQ, if_icmpeq, 3) X(IF_ICMPNE, if_icmpne, 3) X(IF_ICMPLT, if_icmplt, 3) \
    X(IF_ICMPGE, if_icmpge, 3) X(IF_ICMPGT, if_icmpgt, 3) X(IF_ICMPLE, if_icmple, 3) \
    X(IF_ACMPEQ, if_acmpeq, 3) X(IF_ACMPNE, if_acmpne, 3) X(GOTO, goto, 3) X(JSR, jsr, 3) \
    X(RET, ret, 2) X(TABLESWITCH, tableswitch, 0) X(LOOKUPSWITCH, lookupswitch, 0) \
    X(IRETURN, ireturn, 1) X(LRETURN, lreturn, 1) X(FRETURN, freturn, 1) X(DRETURN, dreturn, 1) \
    X(ARETURN, areturn, 1) X(RETURN, return, 1) X(GETSTATIC, getstatic, 3) \
    X(PUTSTATIC, putstatic, 3) X(GETFIELD, getfield, 3) X(PUTFIELD, putfield, 3) \
    X(INVOKEVIRTUAL, invokevirtual, 3) X(INVOKESPECIAL, invokespecial, 3) \
    X(INVOKESTATIC, invokestatic, 3) X(INVOKEINTERFACE, invokeinterface, 5) \
    X(INVOKEDYNAMIC, invokedynamic, 5) X(NEW, new, 3) X(NEWARRAY, newarray, 2) \
    X(ANEWARRAY, anewarray, 3) X(ARRAYLENGTH, arraylength, 1) X(ATHROW, athrow, 1) \
    X(CHECKCAST, checkcast, 3) X(INSTANCEOF, instanceof, 3) X(MONITORENTER, monitorenter, 1) \
    X(MONITOREXIT, monitorexit, 1) X(WIDE, wide, 0) X(MULTIANEWARRAY, multianewarray, 4) \
    X(IFNULL, ifnull, 3) X(IFNONNULL, ifnonnull, 3) X(GOTO_W, goto_w, 5) X(JSR_W, jsr_w, 5)

#define OPCODE_CONSTANT(constant, mnemonic, length) OP_##constant,
enum opcode { OPCODES(OPCODE_CONSTANT) OPCODE_COUNT };
/* clang-format on */

extern const char *const opcode_names[OPCODE_COUNT];
extern const uint8_t opcode_lengths[OPCODE_COUNT];

#endif
