package dev.parley.admin;

/**
 * How far a piece of work in bulk has come. Nothing that was created after the count is touched.
 *
 * @param matched how many matched at the count
 * @param done how many have been changed
 * @param skipped how many matched but were refused
 * @param position the key after which the next step looks
 * @param end the key of the last that matched at the count
 */
public record Bulk(long matched, long done, long skipped, long position, long end) {
    /** Whether no step is left. */
    public boolean finished() {
        return position >= end;
    }
}
