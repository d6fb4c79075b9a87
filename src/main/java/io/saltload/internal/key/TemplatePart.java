package io.saltload.internal.key;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A key template's literal, or what stands between two of its braces. */
final class TemplatePart {
  static final String TIME = "@time";
  static final String REST = "@rest";

  /** A column's name, {@link #TIME} or {@link #REST}; empty for a literal. */
  final String source;

  /** Its index among the template's columns, or -1. */
  final int column;

  final boolean isTime;
  final byte[] literal;
  final List<TemplateStep> steps;

  /** The literal or the source, with its escapes. */
  private final String written;

  TemplatePart(String written, String source, int column, List<TemplateStep> steps) {
    this.written = written;
    this.source = source;
    this.column = column;
    literal = isLiteral() ? ByteText.parse(written) : new byte[0];
    this.steps = steps;
    isTime = source.equals(TIME);
  }

  boolean isLiteral() {
    return source.isEmpty();
  }

  boolean has(Set<TemplateStep.Op> ops) {
    return steps.stream().anyMatch(step -> ops.contains(step.op));
  }

  /** Returns the bytes that a value gives which has passed this many steps already. */
  byte[] finish(Object value, int passed) {
    Object result = value;
    for (int i = passed; i < steps.size(); i++) {
      result = steps.get(i).apply(result);
    }
    return TemplateStep.bytes(result);
  }

  @Override
  public String toString() {
    return isLiteral()
        ? written
        : Stream.concat(Stream.of(written), steps.stream().map(TemplateStep::toString))
            .collect(joining("|", "{", "}"));
  }
}
