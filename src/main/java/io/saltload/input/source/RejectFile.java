package io.saltload.input.source;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** The rejected records of one input file. */
public interface RejectFile extends Closeable {
  /** Where such files go. */
  interface Folder {
    /** Creates a file of this name, or of one like it if that is taken. */
    OutputStream create(String name) throws IOException;
  }

  /** Adds a record as {@link SliceReader#raw} gave it. */
  void add(byte[] raw) throws IOException;
}
