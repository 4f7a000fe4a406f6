package io.ringcache.cli;

import io.ringcache.doctor.Diagnosis;
import io.ringcache.doctor.Doctor;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "doctor",
    description = "Find what is wrong, and how to mend it. Exits with 1 if anything is.")
final class DoctorCommand implements Callable<Integer> {
  @Mixin ReportFormat format = new ReportFormat();

  @Override
  public Integer call() throws InterruptedException {
    Diagnosis diagnosis = Doctor.examine(Surroundings.clusterSettings());
    format.print(diagnosis);
    return diagnosis.findings().isEmpty() ? 0 : 1;
  }
}
