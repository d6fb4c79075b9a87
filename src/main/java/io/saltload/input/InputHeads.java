package io.saltload.input;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Blame;
import io.saltload.input.record.Input;
import io.saltload.input.record.Names;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.Futures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The top of each of a load's inputs. */
public final class InputHeads {
  private static final int THREADS = 16;

  public final SourceOpener opener;

  /** The inputs, with those that hold nothing. */
  public final List<Input> given;

  private final Map<Input, InputHead> heads = new LinkedHashMap<>();

  InputHeads(SourceOpener opener, List<? extends Input> inputs) throws IOException {
    this.opener = opener;
    given = List.copyOf(inputs);
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    Map<RecordSource, RecordSource> shared = new ConcurrentHashMap<>();
    try {
      List<Future<Optional<InputHead>>> found = new ArrayList<>();
      for (Input input : inputs) {
        found.add(
            threads.submit(() -> Sources.headOf(opener, input).map(own -> sharing(shared, own))));
      }
      Blame blame = new Blame();
      for (int i = 0; i < inputs.size(); i++) {
        Input input = inputs.get(i);
        try {
          Futures.get(found.get(i)).ifPresent(head -> heads.put(input, head));
        } catch (SaltloadException refusal) {
          blame.add(input, refusal);
        }
      }
      blame.throwFirst();
    } finally {
      threads.shutdownNow();
    }
  }

  /** Many files with one wide header should not each keep its names. */
  private static InputHead sharing(Map<RecordSource, RecordSource> shared, InputHead own) {
    return new InputHead(
        shared.computeIfAbsent(own.source, first -> first),
        own.bytes,
        own.lines,
        own.titles,
        own.textBytes);
  }

  /** Returns the table, or else the files that hold more than blank lines, ordered by path. */
  public List<Input> inputs() {
    return List.copyOf(heads.keySet());
  }

  /** Returns those of the inputs that are files. */
  public List<SourceFile> files() {
    return SourceFile.among(heads.keySet());
  }

  public InputHead of(Input input) {
    return requireNonNull(heads.get(input));
  }

  public List<RecordSource> sources() {
    return heads.values().stream().map(head -> head.source).distinct().collect(Collectors.toList());
  }

  public boolean isSplittable(Input input) {
    return of(input).source.isSplittable(opener, input);
  }

  /** Returns about how many bytes of text an input holds. */
  public long textBytes(Input input) {
    return of(input).textBytes;
  }

  public long textBytes() {
    return heads.keySet().stream().mapToLong(this::textBytes).sum();
  }

  /** Returns an input's own names, or else the loose ones that are given, and then its folders'. */
  public List<String> namesOf(Input input, List<String> loose) {
    List<String> own = of(input).source.names().orElse(loose);
    return Stream.concat(
            own.stream(),
            opener.foldersOf(input).keySet().stream().filter(name -> Names.find(own, name) < 0))
        .collect(toList());
  }
}
