"""How C, C++ and Fortran spell the parts of a generated function."""


class C:
    suffix = "c"
    compiler = "gcc"
    wrapper = "mpicc"
    comment = "//"
    has_pointers = True
    has_exceptions = False
    places = {"double": ["*p{}", "box->d{}", "global_d{}", "p0[4 + {}]"], "float": ["box->f{}"]}
    arrays = {"double": ["box->wide{}", "global_wide{}"], "float": ["box->narrow{}"]}
    head = """
        struct Box {
          double d0, d1, d2, d3, wide0[3], wide1[3], wide2[3], wide3[3];
          float f0, f1, f2, f3, narrow0[3], narrow1[3], narrow2[3], narrow3[3];
        };
        double global_wide0[3], global_wide1[3], global_wide2[3], global_wide3[3];
        double global_d0, global_d1, global_d2, global_d3, fabs(double);
        int one = 1;  /* which the optimiser cannot know, so that it keeps each recursive call */
        void report(int, double), report_double(int, int, double), report_float(int, int, float);
        void note_start(int, double), note_term(int, double), opaque(void);
    """

    def element(self, array, index):
        return f"{array}[{index}]"

    def number(self, value):
        return repr(value)

    def widened(self, value):
        return f"(double)({value})"

    def magnitude(self, value):
        return f"fabs({value})"

    def remainder(self, value, divisor):
        return f"({value}) % {divisor}"

    def assign(self, target, value):
        return [f"{target} = {value};"]

    def call(self, name, *arguments):
        return [f"{name}({', '.join(map(str, arguments))});"]

    def recurse(self, function):
        return self.call(f"f{function}", "n % 4, x, y, k, depth + one, box, p0, p1, p2, p3, twin")

    def choose(self, condition, body, otherwise=()):
        return [f"if ({condition}) {{", *body, "} else {", *otherwise, "}"]

    def switch(self, value, first, second):
        return [f"switch ({value}) {{", "case 0:", *first, "case 2:", *second, "break;", "}"]

    def jump(self, kind):
        return [{"goto": "goto done;"}.get(kind, f"{kind};")]

    def loop(self, style, index, count, body):
        if style == "for":
            return [f"for ({index} = 0; {index} < {count}; {index}++) {{", *body, "}"]
        if style == "down":
            return [f"for ({index} = {count}; {index}-- > 0;) {{", *body, "}"]
        if style == "while":
            return [f"{index} = -1;", f"while (++{index} < {count}) {{", *body, "}"]
        return [f"{index} = 0;", "do {", *body, f"}} while (++{index} < {count});"]

    def function(self, number, body, reports):
        return [
            f"void f{number}(int n, const double* x, const float* y, const int* k, int depth,",
            "struct Box* box, double* p0, double* p1, double* p2, double* p3, double* twin) {",
            "int i = 0, j = 0, l = 0, side = 0;",
            "double d0, d1, d2, d3, e0, e1, e2, e3, t, u, local[4];",
            "float f0_, f1_, f2_, f3_;",
            *body,
            "done:",
            *reports,
            "}",
        ]

    def unit(self, functions):
        arguments = "n, x, y, k, 0, &box, at, at + 1, at + 2, at + 3, at"
        return [
            self.head,
            *(line for lines in functions.values() for line in lines),
            "void run_generated(int n, const double* x, const float* y, const int* k) {",
            "static struct Box box; static double storage[8]; double* volatile at = storage;",
            *(f"f{number}({arguments});" for number in functions),
            "}",
        ]


class Cpp(C):
    suffix = "cpp"
    compiler = "g++"
    wrapper = "mpicxx"
    has_exceptions = True

    def catching(self, body, handler):
        return ["try {", *body, "} catch (int) {", *handler, "}"]

    def unit(self, functions):
        thrower = "[[gnu::noipa]] void throw_if(bool wanted) { if (wanted) throw 1; }"
        return [thrower, 'extern "C" {', *super().unit(functions), "}"]


class Fortran:
    suffix = "f90"
    compiler = "gfortran"
    wrapper = "mpifort"
    comment = "!"
    has_pointers = False
    has_exceptions = False
    places = {"double": ["p{}", "box%d{}", "global_d{}", "array({})"], "float": ["box%f{}"]}
    arrays = {"double": ["box%wide{}", "global_wide{}"], "float": ["box%narrow{}"]}
    head = """
        module generated
        type box_type
          real(8) :: d0, d1, d2, d3
          real(4) :: f0, f1, f2, f3
          real(8), dimension(0:2) :: wide0, wide1, wide2, wide3
          real(4), dimension(0:2) :: narrow0, narrow1, narrow2, narrow3
        end type
        real(8), dimension(0:2) :: global_wide0, global_wide1, global_wide2, global_wide3
        real(8) :: global_d0, global_d1, global_d2, global_d3
        interface
          subroutine opaque() bind(c)
          end
          subroutine report_double(number, slot, sum) bind(c)
            integer, value :: number, slot
            real(8), value :: sum
          end
          subroutine report_float(number, slot, sum) bind(c)
            integer, value :: number, slot
            real(4), value :: sum
          end
    """ + "".join(
        f"subroutine {name}(i, x) bind(c)\ninteger, value :: i\nreal(8), value :: x\nend\n"
        for name in ("report", "note_start", "note_term")
    )
    inputs = ["integer, value :: n", "real(8) :: x(0:*)", "real(4) :: y(0:*)", "integer :: k(0:*)"]

    def element(self, array, index):
        return f"{array}({index})"

    def number(self, value):
        return f"({value!r}d0)"

    def widened(self, value):
        return f"dble({value})"

    def magnitude(self, value):
        return f"abs({value})"

    def remainder(self, value, divisor):
        return f"mod({value}, {divisor})"

    def assign(self, target, value):
        line = f"{target} = {value}"
        return [line if len(line) <= 132 else f"{target} = &\n{value}"]

    def call(self, name, *arguments):
        return [f"call {name}({', '.join(map(str, arguments))})"]

    def choose(self, condition, body, otherwise=()):
        return [f"if ({condition}) then", *body, "else", *otherwise, "end if"]

    def switch(self, value, first, second):
        return [f"select case ({value})", "case (0)", *first, "case (2)", *second, "end select"]

    def jump(self, kind):
        return [{"goto": "goto 9", "break": "exit", "continue": "cycle"}.get(kind, kind)]

    def loop(self, style, index, count, body):
        if style == "for":
            return [f"do {index} = 0, {count} - 1", *body, "end do"]
        if style == "down":
            return [f"do {index} = {count} - 1, 0, -1", *body, "end do"]
        start = [f"{index} = -1", f"do while ({index} + 1 < {count})", f"{index} = {index} + 1"]
        return [*start, *body, "end do"]

    def function(self, number, body, reports):
        return [
            f"subroutine f{number}(n, x, y, k, box, p0, p1, p2, p3, array)",
            *self.inputs,
            "type(box_type) :: box",
            "integer, parameter :: depth = 0",
            "integer :: i, j, l, side",
            "real(8) :: p0, p1, p2, p3, array(0:3)",
            "real(8) :: d0, d1, d2, d3, e0, e1, e2, e3, t, u, local(0:3)",
            "real(4) :: f0_, f1_, f2_, f3_",
            "side = 0",
            *body,
            "9 continue",
            *reports,
            "end subroutine",
        ]

    def unit(self, functions):
        return [
            self.head + "end interface\ncontains",
            *(line for lines in functions.values() for line in lines),
            "subroutine run_generated(n, x, y, k) bind(c)",
            *self.inputs,
            "type(box_type) :: box",
            "real(8) :: p0, p1, p2, p3, array(0:3)",
            *(f"call f{number}(n, x, y, k, box, p0, p1, p2, p3, array)" for number in functions),
            "end subroutine",
            "end module",
        ]
