package io.saltload.input.time;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/** Days since 1899-12-30, as spreadsheets count them, to the nearest millisecond. */
enum ExcelFormat implements TimeFormat {
  DAYS;

  private static final LocalDateTime START = LocalDate.of(1899, 12, 30).atStartOfDay();
  private static final BigDecimal DAY_MILLIS = BigDecimal.valueOf(86_400_000);
  private static final int MOST_DIGITS = 7;

  @Override
  public long read(String text, LocalClock clock) {
    String number = text.replace(',', '.');
    int digits = EpochFormat.wholeDigits(number);
    if (digits == 0 || digits > MOST_DIGITS) {
      return UNREADABLE;
    }
    LocalDateTime time =
        START.plus(
            new BigDecimal(number)
                .multiply(DAY_MILLIS)
                .setScale(0, RoundingMode.HALF_UP)
                .longValue(),
            ChronoUnit.MILLIS);
    return digits == number.length()
        ? clock.startOf(time.toLocalDate(), null)
        : clock.millis(time, null);
  }
}
