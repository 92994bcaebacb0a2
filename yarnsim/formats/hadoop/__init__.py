"""Hadoop's fair-scheduler.xml and yarn-site.xml, read as Hadoop 3.4.1 reads them and written so that it can."""
