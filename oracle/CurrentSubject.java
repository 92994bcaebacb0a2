import module java.base;

/**
 * Hadoop 3.4.1 asks who the current user is with Subject.getSubject, which Java 25 refuses. This writes a copy of the
 * one class that does so, calling Subject.current instead, into the given folder. Run it with Hadoop on the class path.
 */
void main(String[] args) throws IOException {
  String name = "org/apache/hadoop/security/UserGroupInformation.class";
  ClassDesc subject = ClassDesc.of("javax.security.auth.Subject");
  CodeTransform askForCurrent = (code, element) -> {
    if (element instanceof InvokeInstruction call && call.owner().matches(subject) && call.name().equalsString("getSubject")) {
      code.pop().invokestatic(subject, "current", MethodTypeDesc.of(subject));
    } else {
      code.with(element);
    }
  };
  ClassFile format = ClassFile.of();
  ClassModel original = format.parse(ClassLoader.getSystemResourceAsStream(name).readAllBytes());
  Path copy = Path.of(args[0], name);
  Files.createDirectories(copy.getParent());
  Files.write(copy, format.transformClass(original, ClassTransform.transformingMethodBodies(askForCurrent)));
}
