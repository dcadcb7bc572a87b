import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** String.format, printf and DecimalFormat. */
public class Formatting extends Show {
    static void each(String formats, Object... values) {
        for (String format : formats.split("\\|"))
            for (Object value : values)
                attempt(() -> String.format("[" + format + "]", value));
    }

    public static void main(String[] args) {
        each("%d|%6d|%-6d|%06d|%+d|% d|%,d|%(d|%(,012d|%x|%#X|%#010x|%o", 0, -42, 1234567,
                Long.MIN_VALUE, (byte) -1, new BigInteger("-123456789012345678901"));
        each("%f|%.0f|%.2f|%10.3f|%-10.1f|%010.2f|%+,.2f|%(.1f|%e|%.0e|%12.3E|%g|%.3g|%.20f", 0.0,
                -0.0, 0.5, 0.125, 1.005, 2.675, 0.05, 0.004, 9.9999999, 99999.95, -1234567.891,
                1e-5, 1e100, 0.1f, Double.NaN, -1 / 0.0);
        each("%f|%,.2f|%.3e", new BigDecimal("12345.675"), new BigDecimal("-0.00125"));
        each("%a", 1.0, -0.3);
        each("%s|%8s|%-8S|%.2s|%b|%5B|%h|%c|%d|%f", "text", null, true, 'c', 65, new ArrayList<>());
        each("%|%q|%-d|%.2d|%#d|%,x|%+s|%-05d|%+ d|%2$s|%s %s|%5%|%n|%.f", 1);
        for (String pattern :
                List.of("#.000000000", "0.00", "#.##", "#", "$#,##0.0#", "000", "0.0%")) {
            NumberFormat format = new DecimalFormat(pattern);
            show(pattern,
                    Stream.of(0, 0.5, 0.125, 1.005, -0.001, -1234567.891, 1e20, Long.MIN_VALUE)
                            .map(format::format)
                            .toList());
        }
        System.out.printf("%2$s %1$s %<s %s %s%n", "a", "b");
        System.out.format(Locale.ROOT, "%5.1f%%%n", 99.95);
        show("%s=%d".formatted("n", 1), new Formatter().format("%03d", 7).format("!"));
    }
}
