package dev.parley.impl.monitoring;

import dev.parley.Body;
import dev.parley.admin.BodyPreview;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Shows the start of a body. */
public final class BodyText {
    private static final Pattern NOT_IN_TEXT = Pattern.compile("[\\x00-\\x08\\x0e-\\x1a\\x1c-\\x1f]");

    private BodyText() {}

    /** A body that was sent as bytes counts as text if it starts as readable UTF-8. */
    public static BodyPreview preview(Body body) {
        CharsetDecoder decoder = body.charset()
                .map(charset -> charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE))
                .orElseGet(StandardCharsets.UTF_8::newDecoder);
        ByteBuffer bytes = body.buffer();
        CharBuffer characters = CharBuffer.allocate(BodyPreview.MAX_CHARACTERS);
        boolean malformed = decoder.decode(bytes, characters, true).isError();
        String text = characters.flip().toString();
        if (body.charset().isPresent()
                || !(malformed || NOT_IN_TEXT.matcher(text).find())) {
            return new BodyPreview(
                    body.size(), false, text.startsWith("\uFEFF") ? text.substring(1) : text, bytes.hasRemaining());
        }
        byte[] start = new byte[Math.min(body.size(), BodyPreview.MAX_CHARACTERS / 2)];
        body.buffer().get(start);
        return new BodyPreview(body.size(), true, HexFormat.of().formatHex(start), start.length < body.size());
    }
}
