package org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair;

import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Command line: {@code CASE...} writes each case's expected.jsonl; {@code --time CASE...} only times them. */
public final class Oracle {
  public static void main(String[] args) throws Exception {
    boolean timing = args.length > 0 && args[0].equals("--time");
    int failed = 0;
    String types = null;
    List<String> others = new ArrayList<>();
    for (String name : Arrays.asList(args).subList(timing ? 1 : 0, args.length)) {
      Path folder = Path.of(name);
      String own = resourceTypes(folder);
      if (types == null) types = own;
      if (!own.equals(types)) {
        others.add(name);
        continue;
      }
      try (PrintWriter out = timing ? null : new PrintWriter(Files.newBufferedWriter(folder.resolve("expected.jsonl")))) {
        play(folder, out);
      } catch (Exception e) {
        failed++;
        Files.deleteIfExists(folder.resolve("expected.jsonl"));
        System.err.print(folder + ": ");
        e.printStackTrace();
      }
    }
    if (!others.isEmpty()) failed += playInNewProcess(timing, others);
    System.exit(failed == 0 ? 0 : 1);
  }

  private static String resourceTypes(Path folder) {
    try {
      return String.join(",", withSite(new Configuration(false), folder).getTrimmedStrings("yarn.resource-types"));
    } catch (Exception e) {
      return ""; // playing the case reports it
    }
  }

  /** Hadoop fixes its resource types once per process. */
  private static int playInNewProcess(boolean timing, List<String> cases) throws Exception {
    List<String> command = new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Oracle.class.getName()));
    if (timing) command.add("--time");
    command.addAll(cases);
    return new ProcessBuilder(command).inheritIO().start().waitFor();
  }

  private static Configuration withSite(Configuration conf, Path folder) throws Exception {
    for (String name : List.of("yarn-site.xml", "resource-types.xml")) {
      if (Files.exists(folder.resolve(name))) conf.addResource(folder.resolve(name).toUri().toURL());
    }
    return conf;
  }

  private static void play(Path folder, PrintWriter out) throws Exception {
    Configuration conf = withSite(new YarnConfiguration(), folder);
    Path queues = Files.createTempFile("fair-scheduler", ".xml");
    try {
      Files.copy(folder.resolve("fair-scheduler.xml"), queues, StandardCopyOption.REPLACE_EXISTING);
      conf.set(FairSchedulerConfiguration.ALLOCATION_FILE, queues.toString());
      Rig rig = new Rig(conf);
      Player player = new Player(rig, folder, out);
      long start = System.nanoTime();
      for (String line : Files.readAllLines(folder.resolve("script.jsonl"))) {
        if (!line.isBlank()) player.play(JsonParser.parseString(line).getAsJsonObject());
      }
      if (out == null) {
        System.out.printf(Locale.ROOT, "{\"case\":\"%s\",\"containers\":%d,\"heartbeats\":%d,\"seconds\":%.3f}%n",
            folder.getFileName(), player.grants, player.heartbeats, (System.nanoTime() - start) / 1e9);
      }
      rig.close();
    } finally {
      Files.delete(queues);
    }
  }
}
