import java.util.List;

/** The syntax of Java 14 to 17: sealed types, patterns, switch expressions and text blocks. */
public class Modern extends Show {
    sealed interface Shape permits Circle, Square {}

    record Circle(double radius) implements Shape {}

    record Square(int side) implements Shape {}

    enum Size { SMALL, MEDIUM, LARGE }

    static Size classify(Shape shape) {
        if (shape instanceof Circle circle && circle.radius() > 1)
            return Size.LARGE;
        return shape instanceof Square square && square.side() > 1 ? Size.MEDIUM : Size.SMALL;
    }

    /** A handler inside a switch expression makes javac spill the operand stack. */
    static int price(Size size, String discount) {
        return 100 + switch (size) {
            case SMALL, MEDIUM -> size.ordinal();
            case LARGE -> {
                try {
                    yield 50 - Integer.parseInt(discount);
                } catch (NumberFormatException e) {
                    yield 50;
                }
            }
        };
    }

    public static void main(String[] args) {
        for (var shape : List.of(new Circle(2), new Square(2), new Circle(0.5)))
            show(shape, price(classify(shape), "5"), price(classify(shape), "none"));
        show("""
             first \
             line
               "second"\tline
             """);
        assert args == null : "assertions are off";
    }
}
