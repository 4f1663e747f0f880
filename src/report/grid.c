#include "report/grid.h"

static const struct {
    const char *row_start, *between, *row_end, *table_end, *note_start, *note_end;
} SYNTAX[] = {
    [GEC_AS_TERMINAL] = {"", "  ", "\n", "\n", "", "\n"},
    [GEC_AS_MARKDOWN] = {"| ", " | ", " |\n", "\n", "- ", "\n"},
    [GEC_AS_LATEX] = {"", " & ", " \\\\\n", "\\hline\n\\end{tabular}\n", "\\par{\\footnotesize ", "}\n"},
    [GEC_AS_HTML] = {"<tr>", "", "\n", "</table>\n", "<p>", "</p>\n"},
};

static void write_row(FILE *out, const GecGrid *grid, size_t row, const int *widths, GecOutputFormat format)
{
    fputs(SYNTAX[format].row_start, out);
    for (size_t column = 0; column < grid->n_columns; column++) {
        const char *text = grid->cells[row * grid->n_columns + column];
        bool is_label = column < grid->n_label_columns;
        int padding = format == GEC_AS_TERMINAL ? widths[column] - gec_terminal_width(text) : 0;
        fprintf(out, "%s%*s", column ? SYNTAX[format].between : "", is_label ? 0 : padding, "");
        if (format == GEC_AS_HTML)
            fprintf(out, "<%s style='text-align: %s'>", row ? "td" : "th", is_label ? "left" : "right");
        gec_write_escaped(out, text, format);
        fprintf(out, "%*s", is_label ? padding : 0, "");
    }
    fputs(SYNTAX[format].row_end, out);
}

static void write_opening(FILE *out, const GecGrid *grid, GecOutputFormat format)
{
    if (format == GEC_AS_HTML)
        fputs("<!doctype html>\n<meta charset='utf-8'>\n<title>Results</title>\n<table cellpadding='5'>\n",
              out);
    if (format != GEC_AS_LATEX)
        return;
    fputs("\\begin{tabular}{", out);
    for (size_t column = 0; column < grid->n_columns; column++)
        fputc(column < grid->n_label_columns ? 'l' : 'r', out);
    fputs("}\n\\hline\n", out);
}

static void write_rule(FILE *out, const GecGrid *grid, GecOutputFormat format)
{
    if (format == GEC_AS_LATEX)
        fputs("\\hline\n", out);
    if (format != GEC_AS_MARKDOWN)
        return;
    for (size_t column = 0; column < grid->n_columns; column++)
        fputs(column < grid->n_label_columns ? "|---" : "|--:", out);
    fputs("|\n", out);
}

bool gec_grid_write(FILE *out, const GecGrid *grid, GecOutputFormat format, GecArena *arena, GecError *err)
{
    int *widths = GEC_NEW(arena, int, grid->n_columns, err);
    if (!widths)
        return false;
    for (size_t row = 0; row < grid->n_rows; row++)
        for (size_t column = 0; column < grid->n_columns; column++) {
            int width = gec_terminal_width(grid->cells[row * grid->n_columns + column]);
            widths[column] = GEC_MAX(widths[column], width);
        }

    write_opening(out, grid, format);
    for (size_t row = 0; row < grid->n_rows; row++) {
        write_row(out, grid, row, widths, format);
        if (!row)
            write_rule(out, grid, format);
    }
    fputs(SYNTAX[format].table_end, out);
    for (size_t i = 0; i < grid->notes.count; i++) {
        fputs(SYNTAX[format].note_start, out);
        gec_write_escaped(out, grid->notes.items[i], format);
        fputs(SYNTAX[format].note_end, out);
    }
    return true;
}
