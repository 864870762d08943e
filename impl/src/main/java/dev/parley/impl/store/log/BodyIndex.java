package dev.parley.impl.store.log;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps body ids to locations, in pages of neighbouring ids. A page of consecutive ids takes 12 bytes a body, and a page
 * shrinks as its bodies go. Not thread-safe.
 */
final class BodyIndex {

    private static final int PAGE_BITS = 12;
    private static final int SLOT_MASK = (1 << PAGE_BITS) - 1;

    private final Map<Long, Page> pages = new HashMap<>();

    @Nullable
    BodyLocation get(long id) {
        Page page = pages.get(id >>> PAGE_BITS);
        return page == null ? null : page.locationAt(page.indexOf(slotOf(id)));
    }

    /** Returns the location that this one replaces. */
    @Nullable
    BodyLocation put(long id, BodyLocation location) {
        return pages.computeIfAbsent(id >>> PAGE_BITS, number -> new Page(slotOf(id)))
                .put(slotOf(id), location);
    }

    @Nullable
    BodyLocation remove(long id) {
        Page page = pages.get(id >>> PAGE_BITS);
        if (page == null) {
            return null;
        }
        BodyLocation removed = page.remove(slotOf(id));
        if (page.live == 0) {
            pages.remove(id >>> PAGE_BITS);
        }
        return removed;
    }

    /** Every id, ascending. */
    long[] ids() {
        return pages.entrySet().stream()
                .flatMapToLong(
                        page -> page.getValue().liveSlots().mapToLong(slot -> (page.getKey() << PAGE_BITS) | slot))
                .sorted()
                .toArray();
    }

    /** The bytes in the pages' arrays. */
    long arrayBytes() {
        return pages.values().stream().mapToLong(Page::arrayBytes).sum();
    }

    private static int slotOf(long id) {
        return (int) id & SLOT_MASK;
    }

    /** Entries by ascending slot. A removed entry has size 0 until the page is packed. */
    private static final class Page {

        private static final int SEGMENT = 0;
        private static final int OFFSET = 1;
        private static final int SIZE = 2;
        private static final int FIELDS = 3;
        private static final int MIN_CAPACITY = 4;

        private final int firstSlot;

        /** Null while the slots follow one another from the first. */
        private char @Nullable [] slots;

        private int[] entries = new int[MIN_CAPACITY * FIELDS];
        private int count;
        private int live;

        Page(int firstSlot) {
            this.firstSlot = firstSlot;
        }

        /** Follows the convention of {@link Arrays#binarySearch(char[], char)}. */
        int indexOf(int slot) {
            if (slots != null) {
                return Arrays.binarySearch(slots, 0, count, (char) slot);
            }
            int index = slot - firstSlot;
            return index >= count ? -count - 1 : Math.max(index, -1);
        }

        @Nullable
        BodyLocation locationAt(int index) {
            int at = index * FIELDS;
            return index < 0 || entries[at + SIZE] == 0
                    ? null
                    : new BodyLocation(entries[at + SEGMENT], entries[at + OFFSET], entries[at + SIZE]);
        }

        @Nullable
        BodyLocation put(int slot, BodyLocation location) {
            int index = indexOf(slot);
            BodyLocation replaced = locationAt(index);
            if (index < 0) {
                index = -index - 1;
                insert(index, slot);
            }
            entries[index * FIELDS + SEGMENT] = location.segment();
            entries[index * FIELDS + OFFSET] = location.offset();
            entries[index * FIELDS + SIZE] = location.size();
            if (replaced == null) {
                live++;
            }
            return replaced;
        }

        @Nullable
        BodyLocation remove(int slot) {
            int index = indexOf(slot);
            BodyLocation removed = locationAt(index);
            if (removed != null) {
                entries[index * FIELDS + SIZE] = 0;
                live--;
                if (live > 0 && capacity() > MIN_CAPACITY && live <= capacity() / 4) {
                    pack();
                }
            }
            return removed;
        }

        long arrayBytes() {
            return (long) entries.length * Integer.BYTES + (slots == null ? 0L : (long) slots.length * Character.BYTES);
        }

        IntStream liveSlots() {
            return IntStream.range(0, count)
                    .filter(index -> entries[index * FIELDS + SIZE] != 0)
                    .map(this::slotAt);
        }

        private int capacity() {
            return entries.length / FIELDS;
        }

        private int slotAt(int index) {
            return slots == null ? firstSlot + index : slots[index];
        }

        private void insert(int index, int slot) {
            if (count == capacity()) {
                entries = Arrays.copyOf(entries, Math.min(count * 2, SLOT_MASK + 1) * FIELDS);
                slots = slots == null ? null : Arrays.copyOf(slots, capacity());
            }
            if (slots == null && slot != firstSlot + count) {
                char[] spelledOut = new char[capacity()];
                for (int i = 0; i < count; i++) {
                    spelledOut[i] = (char) slotAt(i);
                }
                slots = spelledOut;
            }
            if (slots != null) {
                System.arraycopy(slots, index, slots, index + 1, count - index);
                System.arraycopy(entries, index * FIELDS, entries, (index + 1) * FIELDS, (count - index) * FIELDS);
                slots[index] = (char) slot;
            }
            count++;
        }

        private void pack() {
            char[] keptSlots = new char[Math.max(live, MIN_CAPACITY)];
            int[] keptEntries = new int[keptSlots.length * FIELDS];
            int kept = 0;
            for (int i = 0; i < count; i++) {
                if (entries[i * FIELDS + SIZE] != 0) {
                    keptSlots[kept] = (char) slotAt(i);
                    System.arraycopy(entries, i * FIELDS, keptEntries, kept++ * FIELDS, FIELDS);
                }
            }
            slots = keptSlots;
            entries = keptEntries;
            count = kept;
        }
    }
}
