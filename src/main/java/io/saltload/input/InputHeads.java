package io.saltload.input;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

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

/** The top of each of a load's files. */
public final class InputHeads {
  private static final int THREADS = 16;

  public final SourceOpener opener;
  private final Map<SourceFile, FileHead> heads = new LinkedHashMap<>();

  InputHeads(SourceOpener opener, List<SourceFile> files) throws IOException {
    this.opener = opener;
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    Map<RecordSource, RecordSource> shared = new ConcurrentHashMap<>();
    try {
      List<Future<Optional<FileHead>>> found = new ArrayList<>();
      for (SourceFile file : files) {
        found.add(
            threads.submit(() -> Sources.headOf(opener, file).map(own -> sharing(shared, own))));
      }
      for (int i = 0; i < files.size(); i++) {
        SourceFile file = files.get(i);
        Futures.get(found.get(i)).ifPresent(head -> heads.put(file, head));
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** Many files with one wide header should not each keep its names. */
  private static FileHead sharing(Map<RecordSource, RecordSource> shared, FileHead own) {
    return new FileHead(
        shared.computeIfAbsent(own.source, first -> first),
        own.bytes,
        own.lines,
        own.titles,
        own.textBytes);
  }

  /** Returns the files that hold more than blank lines, ordered by path. */
  public List<SourceFile> files() {
    return List.copyOf(heads.keySet());
  }

  public FileHead of(SourceFile file) {
    return requireNonNull(heads.get(file));
  }

  public List<RecordSource> sources() {
    return heads.values().stream().map(head -> head.source).distinct().collect(Collectors.toList());
  }

  public boolean isSplittable(SourceFile file) {
    return of(file).source.isSplittable(opener, file);
  }

  /** Returns about how many bytes of text a file holds. */
  public long textBytes(SourceFile file) {
    return of(file).textBytes;
  }

  public long textBytes() {
    return heads.keySet().stream().mapToLong(this::textBytes).sum();
  }

  /** Returns a file's own names, or else the loose ones that are given, and then its folders'. */
  public List<String> namesOf(SourceFile file, List<String> loose) {
    List<String> own = of(file).source.names().orElse(loose);
    return Stream.concat(
            own.stream(),
            opener.foldersOf(file).keySet().stream().filter(name -> Names.find(own, name) < 0))
        .collect(toList());
  }
}
