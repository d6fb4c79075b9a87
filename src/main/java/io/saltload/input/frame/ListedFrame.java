package io.saltload.input.frame;

import io.saltload.input.record.Input;
import java.io.IOException;

/** A DataFrame that a load reads. The offsets of its slices count its partitions. */
public final class ListedFrame implements Input {
  public static final String NAME = "the DataFrame";

  /** Only the driver has it. */
  public final transient Frame frame;

  private final int partitions;

  public ListedFrame(Frame frame) throws IOException {
    this.frame = frame;
    partitions = frame.partitions();
  }

  @Override
  public String uri() {
    return "dataframe:/";
  }

  @Override
  public String shownName() {
    return NAME;
  }

  /** Only its rows tell one DataFrame from another. */
  @Override
  public String fingerprint() {
    return uri();
  }

  @Override
  public long extent() {
    return partitions;
  }
}
