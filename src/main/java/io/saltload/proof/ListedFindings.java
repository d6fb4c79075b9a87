package io.saltload.proof;

import io.saltload.proof.scan.TableJob;

/**
 * What a search among the rows of a list has found: the rows that still have its cells, and how
 * many cells it lists.
 */
final class ListedFindings extends TableJob.Report<ListedFindings> {
  long rows;
  long listed;

  @Override
  protected void add(ListedFindings other) {
    rows += other.rows;
    listed += other.listed;
  }
}
