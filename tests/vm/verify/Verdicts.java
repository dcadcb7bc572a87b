/** Initialises each class that an argument names, and prints a line on how that went. */
public final class Verdicts {
    public static void main(String[] args) throws ClassNotFoundException {
        for (String name : args) {
            String verdict = "ok ";
            try {
                Class.forName(name);
            } catch (LinkageError e) {
                String message = String.valueOf(e.getMessage());
                verdict = e.getClass().getName() + " " + message.replace('\n', ' ');
            }
            System.out.println(name + " " + verdict);
        }
    }
}
